package gitstore

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nexus/internal/storage/disk"
)

func TestCommitsAreReadBackLooseAndPacked(t *testing.T) {
	s := newSample(t)
	files := map[string]string{}
	for i := range packFrom + 20 {
		files[fmt.Sprintf("d%d/заметка %d.md", i%3, i)] = strings.Repeat(fmt.Sprintln(i), i+1)
	}
	s.commit(files)
	s.commit(map[string]string{"d0/заметка 0.md": "", "d0.md": "beside the folder\n"})
	delete(files, "d0/заметка 0.md")
	files["d0.md"] = "beside the folder\n"

	tree, err := s.open().HeadTree()
	s.check(err)
	all, err := tree.All()
	s.check(err)
	got := map[string]string{}
	for _, d := range all {
		data, err := tree.Read(d.Path)
		s.check(err)
		got[d.Path] = string(data)
	}
	if !maps.Equal(got, files) {
		t.Errorf("got %q\nwant %q", got, files)
	}
	if packs := disk.List(filepath.Join(s.root, ".git/objects/pack")); len(packs) != 2 {
		t.Errorf("got %q, want one pack and its index", packs)
	}
	if Installed() {
		s.git("", "fsck", "--strict")
		if status := s.git("", "status", "--porcelain"); status != "" {
			t.Errorf("git status:\n%s", status)
		}
	}
}

func TestOnlyNexussOwnLockIsTakenOver(t *testing.T) {
	s := newSample(t)
	s.save(".git/index.lock", "git's")
	if _, err := s.open().Lock(0); err == nil || !strings.Contains(err.Error(), "another program holds") {
		t.Errorf("got %v, want a refusal", err)
	}
	s.save(".git/index.lock", lockMark)
	s.commit(map[string]string{"a.md": "a\n"})
	if disk.Exists(filepath.Join(s.root, ".git/index.lock")) {
		t.Error("the lock is still there")
	}
}

func TestInitTellsGitWhetherTheDiskIgnoresCase(t *testing.T) {
	s := newSample(t)
	want := disk.Exists(filepath.Join(s.root, ".GIT"))
	if got := s.open().dialect().FoldCase; got != want {
		t.Errorf("core.ignorecase is %v, want %v", got, want)
	}
	s.save(".git/config", "[core]\n\trepositoryformatversion = 0\n") // as the first release left it
	s.check(s.open().Configure(`'C:/a "b"/nexus' merge-file %O`))
	if r := s.open(); r.dialect().FoldCase != want || r.MergeDriver() != `'C:/a "b"/nexus' merge-file %O` {
		t.Errorf("after Configure the settings are %v", r.config)
	}
}

func TestTheWayIsChosenByWhatTheRepositoryHas(t *testing.T) {
	for settings, reason := range map[string]string{
		"":                                       "",
		"[branch.main]\n\tremote = origin\n":     "",
		"[commit]\n\tgpgsign = false\n":          "",
		"[commit]\n\tgpgSign\n":                  "signed commits",
		"[core]\n\tsparseCheckout = true\n":      "a sparse checkout",
		"[core]\n\tsharedRepository = group\n":   "core.sharedRepository",
		"[remote \"origin\"]\n\tpromisor = on\n": "a partial clone's missing objects",
		"[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectFormat = sha256\n": "objectformat = sha256",
	} {
		s := newSample(t)
		s.configure(settings)
		check := func(unusual Way) {
			want := Direct
			if reason != "" {
				want = unusual
			}
			got := s.open().Access()
			unexplained := got.Way == Refused && !strings.Contains(got.Refusal.Error(), reason)
			if got.Way != want || strings.Join(got.Reasons, ", ") != reason || unexplained {
				t.Errorf("with %q: got %+v, want way %d for %q", settings, got, want, reason)
			}
		}
		path := os.Getenv("PATH")
		if Installed() {
			check(ThroughGit)
		}
		t.Setenv("PATH", "")
		check(Refused)
		t.Setenv("PATH", path)
	}
}

func TestConfigIsReadAsGitReadsIt(t *testing.T) {
	s := newSample(t)
	s.save(".git/more", "[user]\nname = Included\n")
	s.save(".git/config", "\uFEFF# a comment\r\n[core] repositoryformatversion = 0\r\n"+
		"[Branch.Main]\n\tRemote=origin ; why\n"+
		"[remote \"Or\\\"igin\"]\n\turl = \" a # b \"c  d \\\n e\\t\n\tbare\n\tempty =\n"+
		"[include]\n\tpath = more\n"+
		"[a]b=1\n[a]b=2")
	want := config{
		"core.repositoryformatversion": "0",
		"branch.main.remote":           "origin",
		`remote.Or"igin.url`:           " a # b c  d  e\t",
		`remote.Or"igin.bare`:          "true",
		`remote.Or"igin.empty`:         "",
		"include.path":                 "more",
		"user.name":                    "Included",
		"a.b":                          "2",
	}
	r := s.open()
	own, err := r.readConfig()
	s.check(err)
	if !maps.Equal(own, want) || !maps.Equal(r.config, want) {
		t.Errorf("read %q\ngit's %q\nwant %q", own, r.config, want)
	}
	for _, broken := range []string{"[core", "[a \"b]\n", "[a]\nb = \"c\n", "[a]\nb = \\q\n", "[a]\n= c\n"} {
		s.save(".git/config", broken)
		if got := s.open().Access(); got.Way != Refused || !strings.Contains(got.Refusal.Error(), "line") {
			t.Errorf("with %q: got %+v, want a refusal that names the line", broken, got)
		}
	}
}

func TestTheUsersOwnIgnoreFileHolds(t *testing.T) {
	s := newSample(t)
	home := sample{t, t.TempDir()}
	t.Setenv("HOME", home.root)
	ignored := func() []string {
		w := s.open().WorkTree()
		files := []string{"a.default", "a.named", "a.xdg"}
		return slices.DeleteFunc(files, func(file string) bool { return !w.Ignored(file) })
	}
	home.save(".config/git/ignore", "*.default")
	home.save("xdg/git/ignore", "*.xdg")
	home.save("named", "*.named")
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "a.default"},
		{func() { t.Setenv("XDG_CONFIG_HOME", filepath.Join(home.root, "xdg")) }, "a.xdg"},
		{func() { home.save(".gitconfig", "[core]\nexcludesFile = ~/named\n") }, "a.named"},
		{func() { t.Setenv("PATH", "") }, "a.named"},
		{func() { s.commit(map[string]string{"a.named": "added by force"}) }, ""},
	} {
		step.change()
		if got := strings.Join(ignored(), " "); got != step.want {
			t.Errorf("got %q ignored, want %q", got, step.want)
		}
	}
}
