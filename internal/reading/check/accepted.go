package check

import (
	"cmp"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/accepted"
	"nexus/internal/storage/action"
	"nexus/internal/storage/store"
	"nexus/internal/text/filename"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/vault"
)

// AcceptRequest is the owner's word that the findings of today, or those of some pages, are known.
type AcceptRequest struct {
	Request
	change.Options
}

// Plan writes the list. For the whole vault that drops what has been mended since the last time.
func (r AcceptRequest) Plan(p *change.Plan) error {
	if p.Agent != policy.Owner {
		return fault.New(fault.Denied, "only the owner accepts findings").
			WithHint("Tell the owner with %s.", message.Verb("say").With("for", policy.Owner))
	}
	r.New = len(r.Pages) > 0
	report, err := r.Check(p.Before)
	if err != nil {
		return err
	}
	count := message.Count(len(report.Findings), lang.Findings)
	p.Message = cmp.Or(p.Message, "Accept "+count.String())
	p.Tell("%s accepted; %s shows what comes after.", count, message.Verb("lint").With("new", ""))
	return p.Update(accepted.File, change.Exact, func(old []byte) ([]byte, error) {
		marks := accepted.Of(report.Findings)
		if r.New {
			for mark, count := range accepted.Parse(old) {
				marks[mark] += count
			}
		}
		return marks.Text(), nil
	})
}

// Unaccepted returns the findings that have come since adoption, or since the owner last accepted the rest.
func Unaccepted(snap *vault.Snapshot, findings []fault.Finding) ([]fault.Finding, error) {
	history, err := snap.Log()
	if err != nil {
		return nil, err
	}
	text, err := snap.Read(accepted.File)
	if fault.Is(err, fault.NotFound) {
		return slices.DeleteFunc(slices.Clone(findings), wasAdopted(snap, history)), nil
	}
	return accepted.Parse(text).Others(findings, history), err
}

// wasAdopted stands in for the list where init wrote none. It is true of a finding in a
// file that is as init found it, unless the finding is about a file that has changed since.
func wasAdopted(snap *vault.Snapshot, history []vault.Entry) func(fault.Finding) bool {
	adoption := slices.IndexFunc(history, func(e vault.Entry) bool { return action.Init.Is(e.Action) })
	if adoption < 0 {
		return func(fault.Finding) bool { return false }
	}
	changed := map[string]bool{}
	for _, e := range history[adoption+1:] {
		for _, file := range e.Paths() {
			changed[filename.Fold(filename.Stem(file))] = true
		}
	}
	versions := store.Store{Root: snap.Root}.Versions()
	isAsFound := map[string]bool{}
	return func(f fault.Finding) bool {
		if _, isKnown := isAsFound[f.Path]; !isKnown {
			file := snap.File(f.Path)
			isAsFound[f.Path] = file != nil && versions.WasAt(history[adoption].ID, f.Path, file.Rev)
		}
		name, _, _ := strings.Cut(f.Target, "#")
		return isAsFound[f.Path] && !changed[filename.Fold(filename.Stem(name))]
	}
}
