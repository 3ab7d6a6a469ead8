package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/store"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/schema"
	"nexus/vault"
)

func (d *doctor) git(ctx context.Context, v *vault.Vault) {
	tx, err := store.Store{Root: d.s.Root}.Begin(ctx)
	if d.failed("git", err) {
		return
	}
	defer tx.Close()
	repo, err := tx.Repo()
	if d.failed("git", err) || d.failed("git", repo.Access().Refusal) || d.failed("git", tx.CheckReady()) {
		return
	}
	d.commits(tx, repo)
	d.access(repo)
	d.encryption(v, repo.WorkTree())
	if hooks := repo.Hooks(); len(hooks) > 0 {
		d.say("git", Warning, "commit hooks do not run for Nexus's commits, so these do not see them: %s",
			strings.Join(hooks, ", "))
	}
	if repo.MissesIgnoreCase() {
		d.say("git", Warning, "the disk ignores case, and core.ignorecase is not set; run nexus init in this clone")
	}
	elsewhere := tx.Elsewhere()
	for _, branch := range slices.Sorted(maps.Keys(elsewhere)) {
		d.say("git", Warning, "the commit of %s waits until its branch is checked out: %s",
			message.Count(elsewhere[branch], lang.Entries), branch)
	}
}

func (d *doctor) commits(tx *store.Tx, repo *gitstore.Repo) {
	waiting := message.Count(tx.Uncommitted(), lang.Entries)
	locked, err := repo.Lock(2 * time.Second)
	if err != nil {
		d.say("git", Error, "git cannot take a commit, and %s waiting: %v", waiting, err)
		return
	}
	locked.Release()
	switch _, err := repo.HeadTree(); {
	case d.failed("git", err):
	case tx.Uncommitted() > 0:
		d.say("git", Error, "git has not taken %s; see git status", waiting)
	case !gitstore.Installed():
		d.say("git", Warning, "commits work; with no git installed there is no packing and no sync --remote")
	case repo.MergeDriver() == "":
		d.say("git", Warning, "commits work, but git pull cannot merge the log; run nexus init in this clone")
	default:
		d.say("git", OK, "commits work, and every entry has one")
	}
}

// access says which way the repository is written, and why.
func (d *doctor) access(repo *gitstore.Repo) {
	reasons := slices.Clone(repo.Access().Reasons)
	for _, filter := range repo.WorkTree().Filters() {
		switch {
		case !gitstore.Installed():
			d.say("git", Error,
				"a change to a file with filter=%s is refused: it takes git, and git is not installed", filter.Name)
		case filter.Configured:
			reasons = append(reasons, "files with filter="+filter.Name)
		case filter.Encrypts():
			d.say("git", Error,
				"a change to a file with filter=%s is refused: that is not set up in this clone; unlock it",
				filter.Name)
		default:
			d.say("git", Warning,
				"filter=%s is not set up in this clone, so its files are stored as they are, as git would", filter.Name)
		}
	}
	way := "the repository is plain, so Nexus writes it directly"
	if len(reasons) > 0 {
		way = "Nexus asks the installed git, because the repository has " + strings.Join(reasons, ", ")
	}
	if repo.IsShallow() {
		way += "; the clone is shallow, so undo reaches back only as far as its history"
	}
	d.say("git", OK, "%s; commit hooks do not run", way)
}

// encryption warns where pages may be encrypted, and the notes that quote them are not.
func (d *doctor) encryption(v *vault.Vault, w *gitstore.WorkTree) {
	encrypted := func(file string) bool { return gitstore.Filter{Name: w.Conversion(file).Filter}.MayHide() }
	l := &v.Schema.Layout
	isEncryptedPage := func(t gitstore.Tracked) bool { return l.Place(t.Path) == schema.Wiki && encrypted(t.Path) }
	if !slices.ContainsFunc(w.TrackedIn("."), isEncryptedPage) {
		return
	}
	quoting := []string{l.Log, l.Index}
	for _, folder := range []string{l.Archive, l.Mocs, l.Briefings, l.Journal} {
		quoting = append(quoting, folder+"/*.md")
	}
	if clear := slices.DeleteFunc(quoting, encrypted); len(clear) > 0 {
		d.say("git", Warning, "pages have a filter, and %s quote their titles, summaries and hand-offs without it; "+
			"if it encrypts, give it to those too", strings.Join(clear, ", "))
	}
}
