package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fixture/testvault"
)

// setup is one of the things that a repository can be.
type setup struct {
	// doctor is what doctor must say of the second clone.
	doctor string
	needs  []string
	// initFlags go to each git init, and cloneFlags to the second clone's git clone.
	initFlags, cloneFlags []string
	// first prepares the first clone, and second the other. They share a home.
	first, second func(v *vault)
	// check gets the remote at the end.
	check func(remote *vault)
}

func (v *vault) addAttributes(rule string) {
	v.save(".gitattributes", v.read(".gitattributes")+rule+"\n")
}

func withFilter(clean, smudge string) func(*vault) {
	return func(v *vault) {
		v.git("config", "--global", "filter.hide.clean", clean)
		v.git("config", "--global", "filter.hide.smudge", smudge)
		v.addAttributes("wiki/** filter=hide")
	}
}

func neverHeldPlainText(remote *vault) {
	history := remote.git("log", "-p", "--text", "-m", "--", "wiki")
	has(remote, history, "wiki/", "!Green", "!By the second", "!By hand")
}

var setups = map[string]setup{
	"plain": {doctor: "plain, so Nexus writes it directly; commit hooks do not run"},
	"unusual config": {doctor: "plain", second: func(v *vault) {
		const unusual = "[branch.main]\n\tdescription = \"a\\\nb\" ; why\n[index]\n\tversion = 4\n"
		v.save(".git/config", "\uFEFF"+v.read(".git/config")+unusual)
	}},
	"autocrlf": {doctor: "plain", cloneFlags: []string{"-c", "core.autocrlf=true"}, check: func(remote *vault) {
		has(remote, remote.git("log", "-p", "-m", "--", "*.md"), "!\r")
	}},
	"shallow":  {doctor: "shallow", cloneFlags: []string{"--depth=1"}},
	"no blobs": {doctor: "partial clone", cloneFlags: []string{"--filter=blob:none"}},
	"no trees": {doctor: "partial clone", cloneFlags: []string{"--filter=tree:0"}},
	"SHA-256":  {doctor: "sha256", initFlags: []string{"--object-format=sha256"}},
	"reftable": {
		doctor:     "reftable",
		initFlags:  []string{"--ref-format=reftable"},
		cloneFlags: []string{"--ref-format=reftable"},
	},
	"split index": {doctor: "split index", second: func(v *vault) { v.git("update-index", "--split-index") }},
	"shared":      {doctor: "sharedRepository", cloneFlags: []string{"-c", "core.sharedRepository=group"}},
	"sparse index": {doctor: "sparse checkout", second: func(v *vault) {
		v.git("sparse-checkout", "set", "--cone", "--sparse-index", "wiki")
	}},
	"signed": {
		doctor: "signed commits",
		needs:  []string{"ssh-keygen"},
		first:  (*vault).signWithSSH,
		check: func(remote *vault) {
			signatures := remote.git("log", "--format=%G?", "main", "^main^{/^init}")
			equal(remote, strings.Trim(signatures, "G\n"), "")
			has(remote, remote.git("log", "--format=%an"), "hermes", "external")
		},
	},
	"filter": {
		doctor: "filter=hide",
		needs:  []string{"base64"},
		first:  withFilter("base64", "base64 -d"),
		check:  neverHeldPlainText,
	},
	"git-crypt": {
		doctor: "filter=git-crypt",
		needs:  []string{"git-crypt"},
		check:  neverHeldPlainText,
		first: func(v *vault) {
			v.git("crypt", "init")
			v.git("crypt", "export-key", filepath.Join(v.home, "key"))
			v.addAttributes("wiki/** filter=git-crypt")
		},
		second: func(v *vault) { v.git("crypt", "unlock", filepath.Join(v.home, "key")) },
	},
	"LFS": {
		doctor: "filter=lfs",
		needs:  []string{"git-lfs"},
		first: func(v *vault) {
			v.git("lfs", "install")
			v.git("lfs", "track", "*.bin")
		},
		check: func(remote *vault) {
			has(remote, remote.git("log", "-p", "--text", "--", "*.bin"), "oid sha256", "!binary")
		},
	},
	"UTF-16 on disk": {
		doctor: "plain",
		first: func(v *vault) {
			v.addAttributes("*.ini working-tree-encoding=UTF-16LE")
			v.save("wiki/concepts/box/a.ini", "a\x00\n\x00")
		},
		check: func(remote *vault) { equal(remote, remote.git("show", "main:wiki/concepts/box/a.ini"), "a\n") },
	},
}

func (v *vault) signWithSSH() {
	key := filepath.Join(v.home, "key")
	v.succeed(finish(v.command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key), ""), nil)
	public, err := os.ReadFile(key + ".pub")
	ok(v, err)
	ok(v, os.WriteFile(key+".signers", append([]byte("person@example.invalid "), public...), 0o666))
	v.git("config", "--global", "gpg.format", "ssh")
	v.git("config", "--global", "user.signingKey", key)
	v.git("config", "--global", "gpg.ssh.allowedSignersFile", key+".signers")
	v.git("config", "--global", "commit.gpgsign", "true")
}

func (s setup) clones(t *testing.T) (a, b, remote *vault) {
	needs(t, s.needs...)
	a, b, remote = emptyFolder(t), emptyFolder(t), emptyFolder(t)
	b.home, remote.home = a.home, a.home
	initArgs := append([]string{"init", "-q", "-b", "main"}, s.initFlags...)
	if o := finish(a.command("git", initArgs...), ""); o.code != 0 {
		t.Skip("the installed git cannot make such a repository")
	}
	remote.git(append([]string{"init", "-q", "--bare", "-b", "main"}, s.initFlags...)...)
	remote.git("config", "uploadpack.allowFilter", "true")
	a.git("remote", "add", "origin", "file://"+remote.dir)
	a.nexus("init", "--timezone", "UTC")
	if s.first != nil {
		s.first(a)
	}
	a.save("wiki/concepts/box/photo.bin", "binary\x00one")
	a.nexus("sync")
	a.page(tea, "# Tea\nGreen\n\nMiddle\n\nLast\n")
	a.nexus("sync", "--remote")
	cloneArgs := append([]string{"clone", "-q"}, s.cloneFlags...)
	b.git(append(cloneArgs, "file://"+remote.dir, ".")...)
	if s.second != nil {
		s.second(b)
	}
	return a, b, remote
}

// TestEverySetUpKeepsAVault has the same day go by in each.
func TestEverySetUpKeepsAVault(t *testing.T) {
	t.Parallel()
	for name, s := range setups {
		t.Run(name, func(t *testing.T) {
			if name != "plain" {
				testvault.SkipUnlessThorough(t)
			}
			t.Parallel()
			a, b, remote := s.clones(t)
			b.nexus("init")
			has(t, b.nexus("sync"), "Nothing changed")
			has(t, b.nexus("doctor"), s.doctor)

			before := b.files()
			for _, change := range [][]string{
				{"edit", "tea", "--append", "Soon undone"},
				{"rm", "tea"},
				{"rm", "photo.bin"},
				{"mv", "wiki/concepts/box/", "wiki/entities/crate"},
			} {
				b.nexus("undo", b.id(change...))
			}
			b.save(tea, before[tea]+"By hand\n")
			byHand := b.id("sync")
			has(t, b.nexus("log", byHand), "+By hand", "!+Green")
			b.nexus("undo", byHand)
			before["log.md"] = b.read("log.md")
			equal(t, b.files(), before)

			a.nexus("edit", "tea", "--replace", "Green", "--with", "Green, by the first")
			a.save("wiki/concepts/box/photo.bin", "binary\x00two")
			b.nexus("edit", "tea", "--replace", "Last", "--with", "By the second")
			equal(t, converge(a, b), "")
			for _, v := range []*vault{a, b} {
				has(t, v.read(tea), "Green, by the first", "By the second")
				equal(t, v.read("wiki/concepts/box/photo.bin"), "binary\x00two")
				v.nexus("lint")
			}
			if s.check != nil {
				s.check(remote)
			}
		})
	}
}

func TestARuleAndItsFilesArriveInOnePull(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	needs(t, "base64")
	a, b := clones(t)
	b.home = a.home
	a.page("wiki/concepts/early.md", "# Stored before the filter?!\n")
	withFilter("base64", "base64 -d")(a)
	a.nexus("sync")
	a.page("wiki/concepts/late.md", "# Green\n")
	a.nexus("sync", "--remote")
	b.nexus("edit", "tea", "--append", "By the second")
	b.page("wiki/concepts/own.md", "# Own\n")
	b.nexus("sync", "--remote")
	has(t, b.read("wiki/concepts/early.md"), "Stored before the filter")
	has(t, b.read("wiki/concepts/late.md"), "Green")
	has(t, b.git("show", "HEAD:wiki/concepts/late.md"), "!Green")
}

func TestWhatGitCannotDoIsRefused(t *testing.T) {
	t.Parallel()
	withoutGit := "PATH=" + filepath.Dir(binary)
	for cause, prepare := range map[string]func(v *vault) *vault{
		"git could not sign": func(v *vault) *vault {
			v.git("config", "commit.gpgsign", "true")
			v.git("config", "gpg.program", "false")
			return v
		},
		"git cannot convert": func(v *vault) *vault {
			withFilter("false", "cat")(v)
			return v
		},
		"not set up in this clone": func(v *vault) *vault {
			v.addAttributes("wiki/** filter=git-crypt")
			return v
		},
		"filter=hide, which takes git, and git is not installed": func(v *vault) *vault {
			withFilter("cat", "cat")(v)
			return v.with(withoutGit)
		},
		"signed commits, which takes git": func(v *vault) *vault {
			v.git("config", "--global", "commit.gpgsign", "true")
			return v.with(withoutGit)
		},
		"safe.directory": func(v *vault) *vault { return v.with("GIT_TEST_ASSUME_DIFFERENT_OWNER=1") },
		"nosuchextension": func(v *vault) *vault {
			const extension = "[core]\nrepositoryformatversion = 1\n[extensions]\nnosuchextension = 1\n"
			v.save(".git/config", v.read(".git/config")+extension)
			return v
		},
	} {
		t.Run(cause, func(t *testing.T) {
			v := prepare(teaVault(t))
			v.refusesWhole(8, cause, "", "edit", "tea", "--append", "More")
			v.save(tea, v.read(tea)+"By hand\n")
			v.refusesWhole(8, cause, "", "sync")
			has(t, v.nexus("search", "leaves"), tea)
		})
	}
}

func TestDoctorNamesARefusalAndTheHooksThatDoNotRun(t *testing.T) {
	v := teaVault(t)
	v.save(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	has(t, v.nexus("doctor"), "commit hooks do not run for Nexus's commits, so these do not see them: pre-commit")
	foreign := v.with("GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	foreign.refuses(1, "git config --global --add safe.directory", "", "doctor")
	v.git("config", "--global", "safe.directory", v.dir)
	foreign.nexus("edit", "tea", "--append", "Trusted now")
}

func TestAPlainRepositoryNeedsNoGit(t *testing.T) {
	t.Parallel()
	v := emptyFolder(t)
	v.save("keys.kdbx", "x")
	v.git("config", "--global", "core.excludesFile", "~/ignored")
	ok(t, os.WriteFile(filepath.Join(v.home, "ignored"), []byte("*.kdbx\n"), 0o666))
	bare := v.with("PATH=" + filepath.Dir(binary))
	bare.nexus("init")
	bare.page(tea, "# Tea\n")
	bare.nexus("undo", bare.id("mv", "tea", "chai"))
	has(t, v.git("ls-files"), tea, "!kdbx")
	v.clean()
}

// Git itself takes such a file for changed whenever it looks.
func TestACipherWithANonceMakesNoFalseEdits(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	cipher := withFilter("echo $$; base64", "tail -n +2 | base64 -d")
	a, b, remote := setup{needs: []string{"base64"}, first: cipher}.clones(t)
	has(t, b.nexus("sync"), "Nothing changed")
	a.nexus("edit", "tea", "--replace", "Green", "--with", "Green, by the first")
	b.nexus("edit", "tea", "--replace", "Last", "--with", "By the second")
	for _, v := range []*vault{a, b, a} {
		v.nexus("sync", "--remote")
	}
	has(t, a.read(tea), "Green, by the first", "By the second")
	has(t, b.nexus("sync", "--remote"), "Level with")
	neverHeldPlainText(remote)
}

func TestABrokenFilterStopsAPull(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	a, b, _ := setups["filter"].clones(t)
	a.nexus("edit", "tea", "--append", "More")
	a.nexus("sync", "--remote")
	b.git("config", "filter.hide.smudge", "false")
	b.refusesWhole(8, "git cannot convert", "", "sync", "--remote")
}

func TestUndoBringsBackWhatAFilterTookOut(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	needs(t, "grep")
	v := teaVault(t)
	withFilter("grep -v Draft", "cat")(v)
	v.nexus("sync")
	v.nexus("edit", "tea", "--append", "Draft words")
	before := v.read(tea)
	v.nexus("undo", v.id("rm", "tea"))
	equal(t, v.read(tea), before)
}

func TestSparseCheckoutLeavesTheRestAlone(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	a.succeed(a.try("A source\n", "ingest", "-", "--name", "s"), nil)
	a.page("wiki/entities/far.md", "# Far\n## Part\n[[tea]]\n")
	a.nexus("edit", "tea", "--append", "[[far#Part]]", "--add", "sources=raw/2030-03-02-s.md")
	a.nexus("handoff", "--did", "Early work")
	for range 10 { // which rotates the log
		a.nexus("say", strings.Repeat(" word", 3100))
	}
	converge(a, b)
	b.git("sparse-checkout", "set", "--cone", "wiki/concepts")
	entries := len(a.log())

	has(t, b.nexus("sync"), "Nothing changed")
	equal(t, len(b.log()), entries)
	has(t, b.nexus("lint"), "0 errors", "!broken", "!zone-violation", "!index-drift", "!orphan")
	b.refusesWhole(6, "sparse checkout leaves it out", "# Blind\n", "write", "wiki/entities/far.md", "--force")
	b.refusesWhole(6, "sparse checkout leaves it out", "", "handoff", "--did", "Late work")
	b.refusesWhole(6, "sparse checkout leaves it out", "", "mv", "wiki/", "notes", "--agent", "owner")
	b.page("wiki/concepts/near.md", "# Near\n")

	a.nexus("edit", "far", "--append", "More")
	a.page("wiki/entities/farther.md", "# Farther\n")
	converge(a, b)
	converge(a, b)
	equal(t, b.exists("wiki/entities"), false)
	has(t, a.read("index.md"), "entities/far", "entities/farther", "concepts/near")
	has(t, a.read("wiki/entities/far.md"), "More")
	a.nexus("lint")
}

func TestOverlookedFilesStayOutOfCommits(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v := teaVault(t)
	v.git("update-index", "--skip-worktree", ".obsidian/app.json")
	v.git("update-index", "--assume-unchanged", tea)
	v.save(".obsidian/app.json", "{}")
	v.save(tea, "Mine alone")
	has(t, v.nexus("sync"), "!app.json", "!changed "+tea)
	v.refusesWhole(5, "overlook", "", "edit", "tea", "--append", "More")
	ok(t, os.Remove(v.path(".obsidian/app.json")))
	v.nexus("sync")
	has(t, v.git("ls-tree", "-r", "HEAD"), "app.json")
}

func TestWhatGitIgnoresIsInNothingThatIsCommitted(t *testing.T) {
	v := teaVault(t)
	v.save(".git/info/exclude", "salary*\n")
	const salary = "---\ntitle: Salary\ndue: 2001-01-01\nstatus: active\n---\n[[tea]] [[nowhere]]\n"
	v.save("wiki/concepts/salary.md", salary)
	v.nexus("sync")
	v.nexus("brief")
	v.as("codex").nexus("mv", "tea", "chai", "--propose")
	v.nexus("undo", v.id("mv", "tea", "chai"))
	v.nexus("closeout")
	has(t, v.read("wiki/concepts/salary.md"), "[[tea]]")
	has(t, strings.ToLower(v.git("log", "-p")), "chai", "!salary")
	has(t, v.try("", "lint").out, "!index-drift")
}

func TestAnIgnoredArchiveOfTheLogIsCommitted(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	v := teaVault(t)
	v.save(".git/info/exclude", "logs\n")
	for range 10 {
		v.nexus("say", strings.Repeat(" word", 3100))
	}
	has(t, v.git("ls-files"), "logs/log-")
}

func TestSubmodulesAreLeftToGit(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	a, b := clones(t)
	module := emptyFolder(t)
	module.git("init", "-q")
	module.save("inside.md", "Inside\n")
	module.git("add", ".")
	module.git("commit", "-qm", "Start")
	a.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", module.dir, "wiki/shelf/module")
	a.git("commit", "-qm", "Add a submodule")
	b.nexus("say", "Meanwhile")
	converge(a, b)
	for _, v := range []*vault{a, b} { // where it is checked out, and where it is not
		v.refusesWhole(5, "git ignores", "# New\n", "write", "wiki/shelf/module/new.md", "--set", "summary=New")
		v.refusesWhole(5, "submodule", "", "mv", "wiki/shelf/", "wiki/rack")
		has(t, v.git("ls-tree", "-r", "HEAD"), "160000 commit", "!inside.md")
	}
	a.git("rm", "-q", "wiki/shelf/module")
	a.git("commit", "-qm", "Remove it")
	converge(a, b)
	equal(t, b.exists("wiki/shelf"), false)
}

func TestSourcesThatAutoCRLFConvertedStayUntouched(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	origin, windows, linux := emptyFolder(t), emptyFolder(t), emptyFolder(t)
	origin.git("init", "-q")
	origin.save("wiki/a.md", "# A\n")
	origin.save("raw/a [1].md", "one\ntwo\n")
	origin.git("add", ".")
	origin.git("commit", "-qm", "Start")
	windows.git("clone", "-q", "-c", "core.autocrlf=true", origin.dir, ".")
	windows.nexus("init")
	linux.git("clone", "-q", windows.dir, ".")
	for v, text := range map[*vault]string{windows: "one\r\ntwo\r\n", linux: "one\ntwo\n"} {
		has(t, v.nexus("sync"), "Nothing changed")
		has(t, v.nexus("lint"), "0 errors")
		equal(t, v.read("raw/a [1].md"), text)
		v.clean()
	}
	windows.save("raw/a [1].md", "one\r\nthree\r\n")
	windows.refuses(1, "raw-modified", "", "lint")
}

func TestLFSSourcesThatAreNotDownloadedAndFilesTooLargeToStoreAnew(t *testing.T) {
	testvault.SkipUnlessThorough(t)
	t.Parallel()
	a, b, _ := setups["LFS"].clones(t)
	a.save("../photo.bin", "binary\x00source")
	a.nexus("ingest", "../photo.bin")
	a.nexus("sync", "--remote")
	b = b.with("GIT_LFS_SKIP_SMUDGE=1")
	b.nexus("sync", "--remote")
	equal(t, b.anyFileHas("raw/", "version https://git-lfs"), true)
	has(t, b.nexus("lint"), "0 errors")

	a.git("lfs", "track", "wiki/films/*.mp4")
	a.save("wiki/films/long.mp4", "")
	ok(t, os.Truncate(a.path("wiki/films/long.mp4"), 91<<20))
	a.git("add", ".")
	a.git("commit", "-qm", "A film")
	a.refuses(5, "through the filter lfs", "", "mv", "wiki/films/", "wiki/movies")
}
