package service

import (
	"cmp"
	"maps"
	"slices"
	"time"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/storage/local"
	"nexus/internal/upkeep/relink"
	"nexus/internal/upkeep/replica"
	"nexus/vault"
)

// ToolEdit is a change that an agent's own file tool makes to a file in the vault.
type ToolEdit struct {
	Path string
	// Result returns the new bytes, or nil for a removal. It is false when they cannot be foreseen.
	Result func(old []byte) (data []byte, known bool)
}

// BeforeTool refuses what Nexus would refuse. For what it allows it records any
// outside edit of those files, and leaves an intent that keeps sync off them.
func (s *Service) BeforeTool(edits []ToolEdit) error {
	if err := s.store().Idle(); err != nil {
		return err
	}
	var files []string
	_, err := s.change("write", Options{DryRun: true}, func(p *change.Plan) error {
		for _, edit := range edits {
			file, err := p.Before.Locate(edit.Path)
			if err != nil {
				return err
			}
			files = append(files, file)
			if err := cmp.Or(foresee(p, file, edit), p.OutOfGit(file)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	t, err := s.begin(false)
	if err != nil {
		return err
	}
	defer t.end()
	waiting, _ := replica.Intents.Read(s.Root) // the update below reports a failure
	if _, err := t.apply(policy.External, "sync", "", func(p *change.Plan) error {
		return replica.These(p, t.tx, slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			return waiting[file].Agent == s.Agent && waiting[file].Until.Sub(s.Now()) > replica.IntentLasts-2*time.Second // its own calls overlap
		}))
	}); err != nil {
		return err
	}
	return replica.Intents.Update(s.Root, func(intents *map[string]replica.Intent) error {
		maps.DeleteFunc(*intents, func(_ string, i replica.Intent) bool { return !i.Until.After(s.Now()) })
		for _, file := range files {
			local.Put(intents, file, replica.Intent{Agent: s.Agent, Until: s.Now().Add(replica.IntentLasts)})
		}
		return nil
	})
}

func foresee(p *change.Plan, file string, edit ToolEdit) error {
	old, err := p.Read(file)
	if err != nil {
		return err
	}
	switch data, known := edit.Result(old); {
	case !known && old == nil:
		return p.May(p.Agent, file, policy.Create)
	case !known:
		return p.May(p.Agent, file, policy.Change)
	case data == nil && old != nil:
		return cmp.Or(p.May(p.Agent, file, policy.Delete), relink.Remove(p, file, "", false))
	default:
		return p.Put(file, data, change.Asked)
	}
}

// AfterTool logs and commits, under the agent's name, what its tool wrote to
// these files. What Nexus would have refused is left for sync to find.
func (s *Service) AfterTool(paths []string, tool string) (Result, error) {
	if err := s.named(); err != nil {
		return Result{}, err
	}
	t, err := s.begin(false)
	if err != nil {
		return Result{}, err
	}
	defer t.end()
	snap, err := t.snapshot()
	if err != nil {
		return Result{}, err
	}
	base, earlier := t.tx.Baseline(), snap.Draft()
	versions := map[string][2][]byte{}
	for _, path := range paths {
		file, err := snap.Locate(path)
		if err != nil {
			return Result{}, err
		}
		current, err := t.tx.Read(file)
		if err != nil {
			return Result{}, err
		}
		recorded := base.Read(file)
		if id, _ := base.ID(file); base.Matches(file, id, current) {
			recorded = current
		}
		versions[file] = [2][]byte{recorded, current}
		earlier.Put(file, recorded)
	}
	p := change.NewPlan(earlier.Snapshot, s.Agent, s.Project, s.Now())
	p.Within(t.tx)
	p.Action = tool
	for _, file := range slices.Sorted(maps.Keys(versions)) {
		err = cmp.Or(err, p.Written(file, versions[file][0], versions[file][1]))
	}
	var result Result
	if err == nil {
		result.Result, err = writer.Apply(t.tx, p)
	}
	return result, cmp.Or(err, replica.Intents.Update(s.Root, func(intents *map[string]replica.Intent) error {
		maps.DeleteFunc(*intents, func(file string, _ replica.Intent) bool { _, done := versions[file]; return done })
		return nil
	}))
}

// WorkSince counts the caller's entries since a moment, and says whether a hand-off is among them.
func (s *Service) WorkSince(since time.Time) (entries int, handedOff bool, err error) {
	v, err := vault.Open(s.Root)
	if err != nil {
		return 0, false, err
	}
	if _, err := v.Team.Active(s.Agent); fault.Is(err, fault.Denied) {
		return 0, true, nil // it could not leave one
	}
	history, err := v.History(since)
	for _, e := range history {
		if !e.Time.Before(since.Truncate(time.Second)) && policy.Base(e.Agent) == policy.Base(s.Agent) {
			entries, handedOff = entries+1, handedOff || e.Action == "handoff"
		}
	}
	return entries, handedOff, err
}
