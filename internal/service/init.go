package service

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/thlib/go-timezone-local/tzlocal"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/internal/upkeep/adopt"
	"nexus/internal/upkeep/indexpage"
	"nexus/internal/upkeep/replica"
	"nexus/lint"
	"nexus/schema"
	"nexus/vault"
)

// Init is a request to make a vault at the service's root.
type Init struct {
	Timezone, Language string
	// Program is the path of the nexus binary, for git to merge the log with.
	Program string
}

// Initialized is the answer of init. Found is nil where the vault was one already.
type Initialized struct {
	Result
	Vault string        `json:"vault"`
	Found *adopt.Survey `json:"found"`
}

// Init makes a vault, or adopts the notes that are there.
func (s *Service) Init(r Init, o Options) (answer Initialized, err error) {
	survey, err := r.settings()
	if err != nil {
		return answer, err
	}
	if answer.Vault, err = filepath.Abs(disk.Native(s.Root)); err != nil {
		return answer, err
	}
	s.Root = answer.Vault
	if o.DryRun && !disk.Exists(s.Root) { // an empty folder elsewhere gives the same plan
		if s.Root, err = os.MkdirTemp("", "nexus-init"); err != nil {
			return answer, err
		}
		defer os.Remove(s.Root)
	}
	if err := s.claimFolder(); err != nil {
		return answer, err
	}
	s.store().Settle(context.TODO())
	snap, found, err := s.survey(survey)
	if err != nil {
		return answer, err
	}
	answer.Found = found
	run := func(t *turn) (err error) {
		answer.Result.Result, err = t.apply(policy.Nexus, "init", o.Message, func(p *change.Plan) error { return t.scaffold(p, found, r) })
		return err
	}
	// A dry run goes first, so that a refusal leaves the folder untouched.
	if err := run(&turn{Service: s, fresh: snap}); err != nil || o.DryRun {
		return answer, err
	}
	if err := gitstore.Init(s.Root); err != nil {
		return answer, err
	}
	t, err := s.begin(false)
	if err != nil {
		return answer, err
	}
	defer t.end()
	if text, _ := t.tx.Read("SCHEMA.md"); schema.HasBlock(text) { // perhaps by another init, a moment ago
		found = nil
	} else {
		t.fresh = snap
	}
	if err := run(t); err != nil {
		return answer, err
	}
	for _, folder := range adopt.Folders(snap.Schema, found != nil && found.Kind != "new" || found == nil && snap.Schema.Layout.Projects != "wiki/projects") {
		_ = os.MkdirAll(t.tx.Path(folder), 0o777) // a write makes the folders that it needs
	}
	if repo, err := t.tx.Repo(); err == nil {
		if err := repo.Configure(mergeDriver(r.Program)); err != nil {
			answer.Warnings = append(answer.Warnings, fault.Warning("init", "", "git pull will not merge the log by itself: %v", err))
		}
	}
	return answer, nil
}

func mergeDriver(program string) string {
	if program == "" {
		return ""
	}
	return shellquote.Join(filepath.ToSlash(program)) + " merge-file %O %A %B %P"
}

func (t *turn) scaffold(p *change.Plan, found *adopt.Survey, r Init) error {
	rules, block := p.Before.Schema, ""
	if found != nil {
		block, p.Warnings = found.Block(), adopt.OldInstructions(p.Before)
	} else if r.Timezone != "" && r.Timezone != rules.Location.String() || r.Language != "" && !strings.EqualFold(r.Language, rules.Language) {
		p.Warn("init", "SCHEMA.md", "the vault keeps its time zone and language; change them in this file")
	}
	if err := adopt.Scaffold(p, block); err != nil {
		return err
	}
	if t.tx != nil {
		if err := replica.FirstCommit(p, t.tx); err != nil {
			return err
		}
	}
	if found == nil {
		return nil
	}
	replica.SealAdopted(p)
	if p.Message == "" {
		if p.Message = "Start the vault"; found.Kind != "new" {
			p.Message = "Adopt " + message.Count(found.Pages, lang.Pages).String() + " and " + message.Count(found.Sources, lang.Sources).String()
		}
	}
	return indexpage.Rebuild(p)
}

func (r Init) settings() (*adopt.Survey, error) {
	language, zone := cmp.Or(strings.ToLower(r.Language), "en"), r.Timezone
	if language != "en" && language != "ru" {
		return nil, fault.New(fault.Usage, "the language %q is neither en nor ru", r.Language)
	}
	valid := func(zone string) bool {
		_, err := time.LoadLocation(zone)
		return err == nil && zone != "" && zone != "Local"
	}
	if zone == "" {
		if zone, _ = tzlocal.RuntimeTZ(); !valid(zone) {
			zone = "UTC"
		}
	} else if !valid(zone) {
		return nil, fault.New(fault.Usage, "%q is not a time zone", zone).WithHint("Use a name such as Europe/Moscow or UTC.")
	}
	return adopt.New(zone, language), nil
}

// claimFolder makes the root, and refuses one that cannot be a vault of its own.
func (s *Service) claimFolder() error {
	if err := os.MkdirAll(s.Root, 0o777); err != nil {
		return err
	}
	root, err := filepath.EvalSymlinks(s.Root)
	if err != nil {
		return err
	}
	s.Root = root
	home, _ := os.UserHomeDir()
	if home, _ = filepath.EvalSymlinks(home); root == filepath.Dir(root) || root == home && disk.Exists(filepath.Join(home, ".ssh")) {
		return fault.New(fault.Usage, "a vault at %s would put all that is there into git", root).WithHint("Give it a folder of its own: nexus init DIR.")
	}
	outer, err := gitstore.Enclosing(root)
	if outer != "" {
		return fault.New(fault.Conflict, "the git repository at %s tracks files in this folder, and a vault must be the root of its own", outer).
			WithHint("Run init at %s, move the notes out of it, or untrack them there with git rm -r --cached.", outer)
	}
	return err
}

// survey returns the folder's snapshot under the rules that it has or should get.
func (s *Service) survey(found *adopt.Survey) (*vault.Snapshot, *adopt.Survey, error) {
	under := func(text []byte) (*vault.Snapshot, error) {
		rules, err := schema.Parse(text)
		if err != nil {
			return nil, err
		}
		v, err := vault.Assume(s.Root, rules)
		if err != nil {
			return nil, err
		}
		return v.Snapshot(), nil
	}
	text, err := s.store().Read("SCHEMA.md")
	if err != nil {
		return nil, nil, err
	}
	if schema.HasBlock(text) {
		snap, err := under(text)
		return snap, nil, err
	}
	snap, err := under([]byte(found.Block()))
	if err != nil {
		return nil, nil, err
	}
	found.Look(snap)
	if snap, err = under([]byte(found.Block())); err != nil {
		return nil, nil, err
	}
	findings, err := lint.Run(snap)
	found.Soften(findings)
	return snap, found, err
}
