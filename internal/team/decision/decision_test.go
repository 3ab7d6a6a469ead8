package decision_test

import (
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/service"
	"nexus/internal/team/decision"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
	"nexus/internal/upkeep/remove"
)

const (
	contested = "wiki/decisions/tiles.md"
	agreed    = "wiki/decisions/fonts.md"
	ordinary  = "wiki/concepts/maps.md"
)

var (
	dry      = change.Options{DryRun: true}
	dryZoned = change.ZonedOptions{Options: dry}
)

// vaultWithObjection has codex object to the contested page.
func vaultWithObjection(t *testing.T) (*testvault.Vault, decision.Objection) {
	v := testvault.English(t)
	for _, page := range []string{contested, agreed, ordinary, "raw/decisions/theirs.md"} {
		v.Save(page, "---\nstatus: draft\n---\nText\n")
	}
	r := decision.ObjectRequest{Page: contested, Reason: "Too slow"}
	return v, testvault.Must(v.As("codex").Object(t.Context(), r)).Objection
}

// call is a dry run, and its outcome: the words of its refusal, or else of its diff.
type call struct {
	name, agent string
	run         verb
	code        fault.Code
	words       string
}

type verb func(*service.Service) (service.Result, error)

func tryAll(t *testing.T, v *testvault.Vault, calls []call) {
	for _, c := range calls {
		t.Run(c.name, func(t *testing.T) {
			result, err := c.run(v.As(c.agent))
			expect.Refusal(t, err, c.code, c.words)
			if c.code == "" {
				expect.Text(t, result.Diff, c.words)
			}
		})
	}
}

func TestNoVerbGetsPastAnOpenObjection(t *testing.T) {
	t.Parallel()
	v, _ := vaultWithObjection(t)
	editing := func(r edit.Request) verb {
		r.Page = contested
		r.DryRun = true
		return func(s *service.Service) (service.Result, error) { return s.Edit(t.Context(), r) }
	}
	set := func(field string) verb { return editing(edit.Request{Set: []string{field}}) }
	moveTo := func(to string) verb {
		r := refactor.MoveRequest{Page: contested, To: to, ZonedOptions: dryZoned}
		return func(s *service.Service) (service.Result, error) { return s.Move(t.Context(), r) }
	}
	removal := func(s *service.Service) (service.Result, error) {
		return s.Remove(t.Context(), remove.Request{Page: contested, Force: true, ZonedOptions: dryZoned})
	}
	rewrite := func(s *service.Service) (service.Result, error) {
		r := edit.WriteRequest{Path: contested, Content: "New\n", Force: true, ZonedOptions: dryZoned}
		return s.Write(t.Context(), r)
	}
	unset := editing(edit.Request{Unset: []string{decision.ObjectionsKey}})
	calls := []call{
		{"its text may change", "hermes", editing(edit.Request{Append: new("More")}), "", "+More"},
		{"it may take an open status", "hermes", set("status=blocked"), "", "+status: blocked"},
		{"it may move within the wiki", "hermes", moveTo("wiki/tiles.md"), "", "rename to wiki/tiles.md"},
		{"it may not leave the wiki", "hermes", moveTo("ops/tiles.md"), fault.Denied, "cannot be removed"},
		{"it may not go", "owner", removal, fault.Denied, "while an objection is open; codex says: Too slow"},
		{"no agent drops the list", "hermes", unset, fault.Denied, "would change the objections"},
		{"nor writes the page without it", "hermes", rewrite, fault.Denied, "would change the objections"},
		{"the owner may drop it", "owner", unset, "", "-objections"},
		{"a status in another case", "hermes", set("Status=Accepted"), fault.Denied, "cannot be marked accepted"},
	}
	settled := []string{
		"accepted", "done", "completed", "archived", "cancelled", "deprecated", "rejected", "superseded",
	}
	for _, status := range settled {
		refusal := "cannot be marked " + status + " while an objection is open"
		calls = append(calls, call{"status=" + status, "owner", set("status=" + status), fault.Denied, refusal})
	}
	tryAll(t, v, calls)
}

func TestVerbs(t *testing.T) {
	t.Parallel()
	v, open := vaultWithObjection(t)
	object := func(page, reason string) verb {
		return func(s *service.Service) (service.Result, error) {
			answer, err := s.Object(t.Context(), decision.ObjectRequest{Page: page, Reason: reason, Options: dry})
			return answer.Result, err
		}
	}
	resolve := func(page, id string) verb {
		r := decision.ResolveRequest{Page: page, ID: id, Options: dry}
		return func(s *service.Service) (service.Result, error) { return s.Resolve(t.Context(), r) }
	}
	accept := func(page string) verb {
		r := decision.AcceptRequest{Page: page, Options: dry}
		return func(s *service.Service) (service.Result, error) { return s.AcceptDecision(t.Context(), r) }
	}
	tryAll(t, v, []call{
		{"objecting needs no zone", "antigravity", object(agreed, "Ugly"), "", "antigravity · 2026-03-02 · Ugly"},
		{"the same objection is there once", "codex", object(contested, "Too slow"), "", "!Too slow"},
		{"an objection has a reason", "codex", object(agreed, " "), fault.Usage, "the objection's reason is empty"},
		{"only to a decision", "codex", object(ordinary, "No"), fault.Invalid, "is not a decision page"},
		{"never in a source", "codex", object("raw/decisions/theirs.md", "No"), fault.Denied, "is a raw source"},

		{"the objector resolves", "codex", resolve(contested, ""), "", "“Too slow” Resolved by codex, 2026-03-02."},
		{"so does its helper", "codex/scout", resolve(contested, open.ID), "", "-objections"},
		{"and the owner", "owner", resolve(contested, ""), "", "Resolved by owner"},
		{"nobody else", "hermes", resolve(contested, ""), fault.Denied, "only codex or the owner resolves"},
		{"another id", "owner", resolve(contested, "0000"), fault.NotFound, "has no open objection 0000"},
		{"none is open", "owner", resolve(agreed, ""), fault.NotFound, "has no open objection\n"},

		{"accepting needs no zone", "codex", accept(agreed), "", "+status: accepted"},
		{"but no objection", "owner", accept(contested), fault.Denied, "cannot be accepted while an objection"},
	})
}

func TestAResolvedDecisionCanBeAccepted(t *testing.T) {
	t.Parallel()
	v, open := vaultWithObjection(t)
	expect.Equal(t, "open objections", decision.Objections(v.Snapshot()), []decision.Objection{open})
	testvault.Must(v.As("codex").Resolve(t.Context(), decision.ResolveRequest{Page: contested}))
	testvault.Must(v.As("hermes").AcceptDecision(t.Context(), decision.AcceptRequest{Page: contested}))
	expect.Text(t, v.Read(contested), "status: accepted", "> Objection by codex", "!objections:")
}
