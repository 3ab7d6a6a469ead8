package policy_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	policy "nexus/agents-policy"
	"nexus/internal/fault"
)

func parse(name, yaml string) policy.Policy {
	return policy.Parse(name, []byte("---\n"+yaml+"\n---\n"))
}

// verdict returns a refusal with its advice, or "allowed".
func verdict(t *testing.T, err error) string {
	t.Helper()
	if err == nil {
		return "allowed"
	}
	refusal := fault.From(err)
	if refusal.Code != fault.Denied {
		t.Errorf("%q has the code %s, want %s", err, refusal.Code, fault.Denied)
	}
	return refusal.Message + ". " + refusal.Hint
}

func TestTheFrontmatterIsThePolicyAndTheBodyIsTheInstructions(t *testing.T) {
	got := policy.Parse("codex", []byte("\uFEFF---\r\nRole: Writes code\r\nwrite: [a/**, b.md]\r\nadd: raw/**\r\n"+
		"status: Retired\r\nsuccessor: Hermes\r\nmodel: {any: thing}\r\n---\r\n\r\nBe brief.\r\n"))
	want := policy.Policy{
		Name:         "codex",
		Role:         "Writes code",
		Write:        []string{"a/**", "b.md"},
		Add:          []string{"raw/**"},
		Deny:         []string{},
		Status:       policy.Retired,
		Successor:    "hermes",
		Instructions: "Be brief.",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the policy is %+v, want %+v", got, want)
	}
}

func TestAnEmptyFileIsAnActiveAgentWithNoZones(t *testing.T) {
	got := policy.Parse("codex", nil)
	if got.Status != policy.Active || got.Problem != "" || got.Describe("") != "has no zones" {
		t.Errorf("the policy is %+v, want an active one with no zones", got)
	}
}

func TestAGlobIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		"./wiki/a.md": "wiki/a.md",
		"/wiki/a.md":  "wiki/a.md",
		` wiki\a.md `: "wiki/a.md",
		"wiki/":       "wiki/**",
	} {
		if got := parse("codex", "write: '"+typed+"'").Write; !slices.Equal(got, []string{want}) {
			t.Errorf("%q is read as %q, want %q", typed, got, want)
		}
	}
}

func TestABrokenPolicySaysWhereAndWhy(t *testing.T) {
	for _, c := range []struct {
		name, yaml string
		line       int
		why        string
	}{
		{"codex", "role: a\ndney: [x]", 3, `the nearest known key is "deny"`},
		{"codex", "write: {a: b}", 2, "plain values"},
		{"codex", "write: [{project}]", 2, "put each glob in quotes"},
		{"codex", "status: asleep", 2, "not active, paused or retired"},
		{"codex", "write: ['[']", 2, "not a valid glob"},
		{"codex", "add: ['[']", 2, "not a valid glob"},
		{"codex", "deny: [a, '{']", 2, "not a valid glob"},
		{"codex", "deny: [a]\ndeny: []", 3, "set twice"},
		{"codex", "role: a: b", 2, "not valid YAML"},
		{"codex", "role: \xFF", 2, "not UTF-8"},
		{"Codex", "role: a", 1, "cannot name an agent"},
		{"owner", "role: a", 1, "cannot name an agent"},
	} {
		got := parse(c.name, c.yaml)
		if got.ProblemLine != c.line || !strings.Contains(got.Problem, c.why) {
			t.Errorf("%s with %q gives %d: %q, want %d: %q",
				c.name, c.yaml, got.ProblemLine, got.Problem, c.line, c.why)
		}
	}
}

func TestWhatCanNameAnAgent(t *testing.T) {
	for _, name := range []string{"codex", "claude-code", "gpt_4.1", "7", "гермес", "助手", strings.Repeat("a", 64)} {
		if !policy.ValidName(name) {
			t.Errorf("%q is refused, want it valid", name)
		}
	}
	for _, name := range []string{
		"", "Codex", "a b", "-a", ".a", "a/b", "a\n", "owner", "nexus", "external", strings.Repeat("a", 65),
	} {
		if policy.ValidName(name) {
			t.Errorf("%q is valid, want it refused", name)
		}
	}
}

// team has an agent of each status, and files under names that no policy can take.
var team = policy.Team{
	parse("hermes", "write: ['**']"),
	parse("idle", "status: paused"),
	parse("old", "status: retired\nsuccessor: hermes"),
	parse("gone", "status: retired"),
	parse("typo", "wirte: ['**']"),
	parse("nexus", "write: ['**']"),
	parse("owner", "status: paused"),
}

func TestWhosePolicyGovernsAName(t *testing.T) {
	for name, want := range map[string]string{
		"hermes":       "hermes",
		"hermes/scout": "hermes",
		"idle":         "idle",
		"owner":        "owner",
		"Hermes":       "",
		"hermes/":      "",
		"hermes/Scout": "",
		"hermes/a/b":   "",
		"owner/scout":  "",
		"nexus":        "",
		"stranger":     "",
		"":             "",

		"hermes/" + strings.Repeat("a", 65): "",
	} {
		if got, found := team.Find(name); got.Name != want || found != (want != "") {
			t.Errorf("Find(%q) gives %q, %v, want %q", name, got.Name, found, want)
		}
	}
}

func TestAHelperStandsForItsAgent(t *testing.T) {
	for name, want := range map[string]string{"hermes": "hermes", "hermes/scout": "hermes"} {
		if got := policy.Base(name); got != want {
			t.Errorf("Base(%q) is %q, want %q", name, got, want)
		}
	}
}

func TestTheNamesOfATeamEndWithTheOwner(t *testing.T) {
	want := []string{"hermes", "idle", "old", "gone", "typo", "owner"}
	if got := team.Names(); !slices.Equal(got, want) {
		t.Errorf("the names are %q, want %q", got, want)
	}
}

func TestWhoMayAct(t *testing.T) {
	for name, want := range map[string]string{
		"hermes":       "allowed",
		"hermes/scout": "allowed",
		"owner":        "allowed", // whatever a file of that name says
		"idle":         "nexus agent resume idle",
		"idle/scout":   "idle is paused",
		"old":          "Its work goes to hermes.",
		"gone":         "gone is retired. Ask the owner",
		"typo":         "is broken: .agents/typo.md:2: unknown key",
		"nexus":        "reserved for Nexus",
		"external":     "reserved for Nexus",
		"stranger":     "the team is hermes, idle",
	} {
		_, err := team.Active(name)
		if got := verdict(t, err); !strings.Contains(got, want) {
			t.Errorf("Active(%q) gives %q, want %q", name, got, want)
		}
	}
}
