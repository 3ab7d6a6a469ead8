package proposal_test

import (
	"strings"
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/proposal"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/refactor"
)

const page = "ops/procedures/release.md"

var proposing = change.ZonedOptions{Propose: true, Options: change.Options{Message: "It is clearer"}}

func vaultWithPage(t *testing.T) *testvault.Vault {
	v := testvault.English(t)
	v.Save(page, "One\n")
	return v
}

// proposeEdit has codex, whose zones do not cover the page, ask to add a line to it.
func proposeEdit(t *testing.T, v *testvault.Vault) *proposal.Proposal {
	r := edit.Request{Page: page, Append: new("Two"), ZonedOptions: proposing}
	return testvault.Must(v.As("codex").Edit(t.Context(), r)).Proposal
}

func trial(pr *proposal.Proposal) proposal.SettleRequest {
	return proposal.SettleRequest{ID: pr.ID, Options: change.Options{DryRun: true}}
}

func TestAProposalChangesNothingUntilItIsApproved(t *testing.T) {
	t.Parallel()
	v := vaultWithPage(t)
	pr := proposeEdit(t, v)
	expect.Equal(t, "paths", pr.Paths, []string{page})
	expect.Equal(t, "waiting", proposal.Waiting(v.Snapshot()), []proposal.Proposal{*pr})
	expect.Equal(t, "the page", v.Read(page), "One\n")
	shown := testvault.Must(v.As("").ShowProposal(t.Context(), proposal.ShowRequest{ID: pr.ID[:4]}))
	expect.Text(t, shown.Proposal.Diff, "+Two", "!```", "!base")

	testvault.Must(v.As("hermes").Approve(t.Context(), proposal.SettleRequest{ID: pr.ID}))
	expect.Text(t, v.Read(page), "One\n", "Two\n")
	expect.Text(t, v.Read("log.md"), "approve | It is clearer", "approved by `hermes`")
	expect.Equal(t, "the author", v.Git("log", "-1", "--format=%an"), "codex\n")
	expect.Text(t, v.Read(pr.Path), "status: approved", "## Diff", "!## Steps")

	_, err := v.As("owner").Reject(t.Context(), trial(pr))
	expect.Refusal(t, err, fault.Conflict, "is approved already")
}

func TestARejectionTellsTheProposerWhy(t *testing.T) {
	t.Parallel()
	v := vaultWithPage(t)
	pr := proposeEdit(t, v)
	r := proposal.SettleRequest{ID: pr.ID, Options: change.Options{Message: "Not now"}}
	testvault.Must(v.As("owner").Reject(t.Context(), r))
	expect.Equal(t, "the page", v.Read(page), "One\n")
	expect.Text(t, v.Read("log.md"), "reject | It is clearer: Not now", "for `codex`")

	_, err := v.As("owner").Approve(t.Context(), trial(pr))
	expect.Refusal(t, err, fault.Conflict, "is rejected already")
}

func TestWhoSettles(t *testing.T) {
	t.Parallel()
	v := vaultWithPage(t)
	pr := proposeEdit(t, v)
	for _, row := range []struct {
		name, agent         string
		approval, rejection fault.Code
		words               string
	}{
		{"the owner", "owner", "", "", ""},
		{"an agent that could make the change", "hermes", "", "", ""},
		{"no other agent", "antigravity", fault.Denied, fault.Denied, "could make the change"},
		{"the proposer only withdraws", "codex", fault.Denied, "", "cannot approve its own proposal"},
		{"as does its helper", "codex/scout", fault.Denied, "", "cannot approve its own proposal"},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := v.As(row.agent).Approve(t.Context(), trial(pr))
			expect.Refusal(t, err, row.approval, row.words)
			_, err = v.As(row.agent).Reject(t.Context(), trial(pr))
			expect.Refusal(t, err, row.rejection, row.words)
		})
	}
}

func TestApprovalChecksAgain(t *testing.T) {
	t.Parallel()
	v := vaultWithPage(t)
	pr := proposeEdit(t, v)
	for _, row := range []struct {
		name, file, from, to string
		code                 fault.Code
		words                string
	}{
		{"the page has changed", page, "One", "Uno", fault.Conflict, "has changed since proposal"},
		{"only its line endings have", page, "\n", "\r\n", "", ""},
		{"the proposal has changed", pr.Path, "Two", "Ten", fault.Conflict, "has changed since it was proposed"},
		{"the proposer is paused", ".agents/codex.md", "active", "paused", fault.Denied, "only the owner can approve"},
	} {
		t.Run(row.name, func(t *testing.T) {
			text := v.Read(row.file)
			defer v.Save(row.file, text)
			v.Save(row.file, strings.ReplaceAll(text, row.from, row.to))
			_, err := v.As("hermes").Approve(t.Context(), trial(pr))
			expect.Refusal(t, err, row.code, row.words)
		})
	}
}

func TestWhatCannotBeProposed(t *testing.T) {
	t.Parallel()
	v := vaultWithPage(t)
	for _, row := range []struct {
		name, file, text string
		code             fault.Code
		words            string
	}{
		{"no change", page, "One\n", "", ""},
		{"what even the owner may not do", "log.md", "New\n", fault.Denied, "only Nexus writes the log"},
		{"what the schema refuses", "wiki/concepts/a.md", "No summary\n", fault.Invalid, ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			r := edit.WriteRequest{Path: row.file, Content: row.text, ZonedOptions: proposing}
			_, err := v.As("codex").Write(t.Context(), r)
			expect.Refusal(t, err, row.code, row.words)
			expect.Equal(t, "waiting", proposal.Waiting(v.Snapshot()), []proposal.Proposal{})
		})
	}
}

func TestAnApprovedMoveMendsTheLinksOfThatDay(t *testing.T) {
	t.Parallel()
	v := vaultWithPage(t)
	r := refactor.MoveRequest{Page: page, To: "ops/procedures/shipping.md", ZonedOptions: proposing}
	pr := testvault.Must(v.As("codex").Move(t.Context(), r)).Proposal
	expect.Text(t, v.Read(pr.Path), "rename to ops/procedures/shipping.md\n@@ -1,1 +1,1 @@\n One\n", "## Request")

	v.Save("ops/later.md", "See [[release]].\n")
	testvault.Must(v.As("owner").Approve(t.Context(), proposal.SettleRequest{ID: pr.ID}))
	expect.Equal(t, "the moved page", v.Read(r.To), "One\n")
	expect.Text(t, v.Read("ops/later.md"), "[[shipping")
}
