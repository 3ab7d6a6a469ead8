// Package adopt plans init: it makes a vault in an empty folder, or works out
// how a folder of notes is laid out and adds what Nexus needs beside them.
package adopt

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/kballard/go-shellquote"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/accepted"
	"nexus/internal/model/schemafile"
	"nexus/internal/storage/action"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/storage/store"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/outside"
	"nexus/schema"
	"nexus/vault"
)

// Request asks to make a vault of a folder, with whatever notes are there.
type Request struct {
	Timezone string `json:"timezone,omitempty"`
	Language string `json:"language,omitempty"`
	// Program is the path of the nexus binary, for git to merge the log with.
	Program string `json:"-"`
	change.Options
}

// Result is the answer of init. Found is nil where the vault was one already.
type Result struct {
	change.Result
	Vault string  `json:"vault"`
	Found *Survey `json:"found"`
}

// Linter returns a snapshot's findings.
type Linter func(snap *vault.Snapshot, paths ...string) ([]fault.Finding, error)

// Init makes a vault at the writer's root.
func (r Request) Init(ctx context.Context, w change.Writer, lint Linter) (result Result, err error) {
	settings, err := r.settings()
	if err != nil {
		return result, err
	}
	if result.Vault, err = filepath.Abs(disk.FromTyped(w.Root)); err != nil {
		return result, err
	}
	folder := result.Vault
	if r.DryRun && !disk.Exists(folder) { // an empty folder elsewhere gives the same plan
		if folder, err = os.MkdirTemp("", "nexus-init"); err != nil {
			return result, err
		}
		defer os.Remove(folder)
	}
	if w.Root, err = claim(folder); err != nil {
		return result, err
	}
	w.Store().Settle(ctx)
	a, err := r.lookAt(w.Store(), settings, lint)
	if err != nil {
		return result, err
	}
	result.Found = a.found
	// A dry run goes first, so that a refusal leaves the folder untouched.
	rehearsal := &change.Turn{Writer: w, DryRun: true}
	rehearsal.StartFrom(a.snap)
	if result.Result, err = a.scaffold(ctx, rehearsal); err != nil || r.DryRun {
		return result, err
	}
	result.Result, err = a.carryOut(ctx, w)
	return result, err
}

// adoption is an init whose folder has been looked at.
type adoption struct {
	Request
	// snap is the folder under the rules that it has or should get.
	snap *vault.Snapshot
	// found is nil for a folder that is a vault already.
	found *Survey
}

func (r Request) lookAt(folder store.Store, settings *Survey, lint Linter) (adoption, error) {
	file, text, err := schemafile.Find(folder.Read)
	if err != nil {
		return adoption{}, err
	}
	if schema.HasBlock(text) {
		snap, err := snapshotUnder(folder.Root, file, string(text))
		return adoption{Request: r, snap: snap}, err
	}
	snap, err := settings.take(folder.Root, lint)
	return adoption{Request: r, snap: snap, found: settings}, err
}

func (a adoption) carryOut(ctx context.Context, w change.Writer) (change.Result, error) {
	if err := gitstore.Init(w.Root); err != nil {
		return change.Result{}, err
	}
	t, err := w.Lock(ctx, a.Options)
	if err != nil {
		return change.Result{}, err
	}
	defer t.End()
	_, text, _ := schemafile.Find(t.Tx.Read)
	if schema.HasBlock(text) { // perhaps by another init, a moment ago
		a.found = nil
	} else {
		t.StartFrom(a.snap)
	}
	result, err := a.scaffold(ctx, t)
	if err != nil {
		return result, err
	}
	for _, folder := range a.folders() {
		_ = os.MkdirAll(t.Tx.Path(folder), 0o777) // a write makes the folders that it needs
	}
	repo, err := t.Tx.Repo()
	if err != nil {
		return result, nil //nolint:nilerr // the entry's warning says why git cannot be used
	}
	if err := repo.Configure(mergeDriver(a.Program)); err != nil {
		warning := fault.Warning("init", "", "git pull will not merge the log by itself: %v", err)
		result.Warnings = append(result.Warnings, warning)
	}
	return result, nil
}

// folders gives a vault that was adopted none that it has no use for yet.
func (a adoption) folders() []string {
	l := &a.snap.Schema.Layout
	isStandard := l.Projects == "wiki/projects"
	if a.found != nil {
		isStandard = a.found.Kind == NewVault
	}
	if !isStandard {
		return []string{l.Raw[0], l.Wiki[0]}
	}
	return standardFolders(l)
}

// standardFolders returns those of a new vault.
func standardFolders(l *schema.Layout) []string {
	folders := []string{l.Raw[0], l.Wiki[0]}
	for _, name := range []string{"projects", "concepts", "entities", "decisions", "queries", "incubations"} {
		folders = append(folders, path.Join(l.Wiki[0], name))
	}
	for _, name := range []string{"procedures", "prompts", "templates", "lessons", "tasks", "proposals"} {
		folders = append(folders, path.Join(l.Ops, name))
	}
	return append(folders, l.Mocs, l.Briefings, l.Plans, l.Journal)
}

// mergeDriver returns the command by which git has Nexus merge a file.
func mergeDriver(program string) string {
	if program == "" {
		return ""
	}
	return shellquote.Join(filepath.ToSlash(program)) + " merge-file %O %A %B %P"
}

func (a adoption) scaffold(ctx context.Context, t *change.Turn) (change.Result, error) {
	return t.Make(ctx, change.ByNexus(action.Init, a.Message), func(p *change.Plan) error {
		if a.found == nil {
			return a.planRepair(p, t)
		}
		return a.planAdoption(p, t)
	})
}

// planRepair adds what a vault has lost, or what a clone of it lacks.
func (a adoption) planRepair(p *change.Plan, t *change.Turn) error {
	if a.differsFrom(p.Before.Schema) {
		p.Warn("init", p.Before.Schema.File, "the vault keeps its time zone and language; change them in this file")
	}
	if err := newScaffold(p).restore(); err != nil {
		return err
	}
	return firstCommit(p, t)
}

// planAdoption makes a vault of a folder that is none yet.
func (a adoption) planAdoption(p *change.Plan, t *change.Turn) error {
	p.Warnings = oldInstructions(p.Before)
	if err := newScaffold(p).build(a.found.block()); err != nil {
		return err
	}
	if err := a.found.acceptFindings(p); err != nil {
		return err
	}
	if err := firstCommit(p, t); err != nil {
		return err
	}
	outside.SealAdopted(p)
	p.Message = cmp.Or(p.Message, a.found.message())
	return indexpage.Rebuild(p)
}

// acceptFindings has lint --new start from what the folder had.
func (s *Survey) acceptFindings(p *change.Plan) error {
	isMended := func(f fault.Finding) bool { return f.Rule == "index-drift" || slices.Contains(s.Off, f.Rule) }
	findings := slices.DeleteFunc(slices.Clone(s.findings), isMended)
	if len(findings) == 0 {
		return nil
	}
	return p.Put(accepted.File, accepted.Of(findings).Text(), change.Granted)
}

func firstCommit(p *change.Plan, t *change.Turn) error {
	if t.Tx == nil { // in a rehearsal there may be no repository yet
		return nil
	}
	return outside.FirstCommit(p, t.Tx)
}

func (s *Survey) message() string {
	if s.Kind == NewVault {
		return "Start the vault"
	}
	pages, sources := message.Count(s.Pages, lang.Pages), message.Count(s.Sources, lang.Sources)
	return fmt.Sprintf("Adopt %s and %s", pages, sources)
}
