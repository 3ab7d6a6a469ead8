package adopt

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/thlib/go-timezone-local/tzlocal"

	"nexus/internal/change"
	"nexus/internal/fault"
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
	a := adoption{Request: r}
	if a.snap, a.found, err = survey(w.Store(), settings, lint); err != nil {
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
	snap  *vault.Snapshot
	found *Survey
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
	if text, _ := t.Tx.Read("SCHEMA.md"); schema.HasBlock(text) { // perhaps by another init, a moment ago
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

func mergeDriver(program string) string {
	if program == "" {
		return ""
	}
	return shellquote.Join(filepath.ToSlash(program)) + " merge-file %O %A %B %P"
}

func (a adoption) scaffold(ctx context.Context, t *change.Turn) (change.Result, error) {
	return t.Make(ctx, change.ByNexus(action.Init, a.Message), func(p *change.Plan) error {
		block := ""
		if a.found != nil {
			block = a.found.Block()
			p.Warnings = OldInstructions(p.Before)
		} else if a.differsFrom(p.Before.Schema) {
			p.Warn("init", "SCHEMA.md", "the vault keeps its time zone and language; change them in this file")
		}
		if err := Scaffold(p, block); err != nil {
			return err
		}
		if t.Tx != nil {
			if err := outside.FirstCommit(p, t.Tx); err != nil {
				return err
			}
		}
		if a.found == nil {
			return nil
		}
		outside.SealAdopted(p)
		p.Message = cmp.Or(p.Message, a.found.message())
		return indexpage.Rebuild(p)
	})
}

func (s *Survey) message() string {
	if s.Kind == NewVault {
		return "Start the vault"
	}
	return fmt.Sprintf("Adopt %s and %s", message.Count(s.Pages, lang.Pages), message.Count(s.Sources, lang.Sources))
}

func (r Request) differsFrom(rules *schema.Schema) bool {
	return r.Timezone != "" && r.Timezone != rules.Location.String() ||
		r.Language != "" && !strings.EqualFold(r.Language, rules.Language)
}

func (r Request) settings() (*Survey, error) {
	language := cmp.Or(lang.Lang(strings.ToLower(r.Language)), lang.English)
	if language != lang.English && language != lang.Russian {
		return nil, fault.New(fault.Usage, "the language %q is neither en nor ru", r.Language)
	}
	if r.Timezone != "" && !isZone(r.Timezone) {
		return nil, fault.New(fault.Usage, "%q is not a time zone", r.Timezone).
			WithHint("Use a name such as Europe/Moscow or UTC.")
	}
	return New(cmp.Or(r.Timezone, localZone()), string(language)), nil
}

func isZone(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && name != "" && name != "Local"
}

func localZone() string {
	if zone, _ := tzlocal.RuntimeTZ(); isZone(zone) {
		return zone
	}
	return "UTC"
}

// claim makes a folder, and returns its real path. It refuses one that cannot be a vault of its own.
func claim(folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	root, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	if root == filepath.Dir(root) || root == home && disk.Exists(filepath.Join(home, ".ssh")) {
		return "", fault.New(fault.Usage, "a vault at %s would put all that is there into git", root).
			WithHint("Give it a folder of its own: nexus init DIR.")
	}
	outer, err := gitstore.Enclosing(root)
	if outer != "" {
		const format = "the git repository at %s tracks files in this folder, and a vault must be the root of its own"
		return "", fault.New(fault.Conflict, format, outer).
			WithHint("Run init at %s, move the notes out of it, or untrack them there with git rm -r --cached.", outer)
	}
	return root, err
}

// survey returns the folder's snapshot under the rules that it has or should get. A vault needs no survey.
func survey(files store.Store, found *Survey, lint Linter) (*vault.Snapshot, *Survey, error) {
	text, err := files.Read("SCHEMA.md")
	if err != nil {
		return nil, nil, err
	}
	if schema.HasBlock(text) {
		snap, err := snapshotUnder(files.Root, string(text))
		return snap, nil, err
	}
	snap, err := snapshotUnder(files.Root, found.Block())
	if err != nil {
		return nil, nil, err
	}
	found.Look(snap)
	if snap, err = snapshotUnder(files.Root, found.Block()); err != nil {
		return nil, nil, err
	}
	findings, err := lint(snap)
	found.Soften(findings)
	return snap, found, err
}

func snapshotUnder(root, schemaText string) (*vault.Snapshot, error) {
	rules, err := schema.Parse([]byte(schemaText))
	if err != nil {
		return nil, err
	}
	v, err := vault.Assume(root, rules)
	if err != nil {
		return nil, err
	}
	return v.Snapshot(), nil
}
