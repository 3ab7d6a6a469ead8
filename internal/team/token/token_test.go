package token_test

import (
	"testing"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/team/token"
)

func TestATokenStandsForItsAgentUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	add := func(by, agent string) token.Issued {
		return testvault.Must(v.As(by).AddToken(t.Context(), token.AddRequest{Agent: agent}))
	}
	revoke := func(idOrAgent string) []token.Key {
		return testvault.Must(v.As("owner").RevokeToken(t.Context(), token.RevokeRequest{IDOrAgent: idOrAgent})).Tokens
	}
	expectHolder := func(what, secret string, want change.Caller) {
		t.Helper()
		got, known := token.Holder(v.Root, secret)
		expect.Equal(t, what, got, want)
		expect.Equal(t, what+" is known", known, want.Agent != "")
	}
	first, second, third := add("owner@atlas", "Codex"), add("owner", "codex"), add("owner", "hermes")

	expectHolder("a token made on a project", first.Token, change.Caller{Agent: "codex", Project: "atlas"})
	expectHolder("a token's id", first.ID, change.Caller{})
	expectHolder("no token", "", change.Caller{})
	expect.Text(t, v.Read(".nexus/state/tokens.json"), first.ID, "!"+first.Token)

	expect.Equal(t, "revoked by agent", revoke("CODEX"), []token.Key{first.Key, second.Key})
	expectHolder("a revoked token", first.Token, change.Caller{})
	expectHolder("another agent's", third.Token, change.Caller{Agent: "hermes"})

	expect.Equal(t, "revoked by id", revoke(third.ID), []token.Key{third.Key})
	left := testvault.Must(v.As("").Tokens(t.Context(), token.ListRequest{}))
	expect.Equal(t, "tokens left", left.Tokens, []token.Key{})
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	add := func(by, agent string) error {
		_, err := v.As(by).AddToken(t.Context(), token.AddRequest{Agent: agent})
		return err
	}
	revoke := func(by, idOrAgent string) error {
		_, err := v.As(by).RevokeToken(t.Context(), token.RevokeRequest{IDOrAgent: idOrAgent})
		return err
	}
	for _, row := range []struct {
		name  string
		err   error
		code  fault.Code
		words string
	}{
		{"an agent adds", add("hermes", "hermes"), fault.Denied, "only the owner manages tokens"},
		{"an agent revokes", revoke("hermes", "codex"), fault.Denied, "only the owner manages tokens"},
		{"nobody adds", add("", "hermes"), fault.Usage, "needs a name"},
		{"one for a stranger", add("owner", "bob"), fault.Denied, "The owner adds one with nexus agent add."},
		{"none to revoke", revoke("owner", "codex"), fault.NotFound, "See nexus token ls."},
	} {
		t.Run(row.name, func(t *testing.T) { expect.Refusal(t, row.err, row.code, row.words) })
	}
}
