package custody_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	policy "nexus/agents-policy"
	"nexus/internal/fixture/testvault"
	"nexus/internal/model/custody"
	"nexus/internal/storage/logfile"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

const source = "raw/tea.md"

func by(agent string, changes ...logfile.Change) vault.Entry {
	return vault.Entry{Agent: agent, Changes: changes}
}

func line(kind logfile.Kind, path, before, after string) logfile.Change {
	return logfile.Change{Kind: kind, Path: path, Old: before, New: after}
}

func TestOnlyTheSchemaAndPoliciesSteer(t *testing.T) {
	for file, want := range map[string]bool{
		"SCHEMA.md":           true,
		".agents/hermes.md":   true,
		".agents/skills/a.md": false,
		".agents/a.txt":       false,
		"wiki/SCHEMA.md":      false,
		"AGENTS.md":           false,
	} {
		if got := custody.Steers(file); got != want {
			t.Errorf("Steers(%q) is %v, want %v", file, got, want)
		}
	}
}

func TestWhatTheLogSeals(t *testing.T) {
	type seals = map[string]custody.Seal
	created := line(logfile.Created, source, "", "1")
	changed := line(logfile.Changed, source, "1", "2")
	accepted := line(logfile.Accepted, source, "1", "2")
	removed := line(logfile.Removed, source, "1", "")
	moved := logfile.Change{Kind: logfile.Moved, From: source, Path: "raw/new.md", Old: "1", New: "1"}
	ingested := by("hermes", created)
	dropped := by(policy.External, created)
	for _, c := range []struct {
		rule    string
		history []vault.Entry
		want    seals
	}{
		{"an ingested source is sealed", []vault.Entry{ingested}, seals{source: {Rev: "1"}}},
		{"a page is not", []vault.Entry{by("hermes", line(logfile.Created, "wiki/a.md", "", "1"))}, seals{}},
		{"nor is generated text", []vault.Entry{by("hermes", line(logfile.Generated, source, "", "1"))}, seals{}},
		{
			"a change through Nexus renews the seal",
			[]vault.Entry{ingested, by(policy.Owner, changed)},
			seals{source: {Rev: "2"}},
		},
		{"a removal through Nexus lifts it", []vault.Entry{ingested, by(policy.Owner, removed)}, seals{}},
		{"a move takes it along", []vault.Entry{ingested, by(policy.Owner, moved)}, seals{"raw/new.md": {Rev: "1"}}},
		{
			"so does a move from outside",
			[]vault.Entry{ingested, by(policy.External, moved)},
			seals{"raw/new.md": {Rev: "1"}},
		},
		{
			"a change from outside leaves it",
			[]vault.Entry{ingested, by(policy.External, changed)},
			seals{source: {Rev: "1"}},
		},
		{
			"so does a removal from outside",
			[]vault.Entry{ingested, by(policy.External, removed)},
			seals{source: {Rev: "1"}},
		},
		{
			"an accepted removal lifts it",
			[]vault.Entry{ingested, by(policy.External, removed, line(logfile.Accepted, source, "1", ""))},
			seals{},
		},
		{"a dropped clip is loose", []vault.Entry{dropped}, seals{source: {Rev: "1", Loose: true}}},
		{
			"a clip stays loose through an excused change",
			[]vault.Entry{dropped, by(policy.External, changed, accepted)},
			seals{source: {Rev: "2", Loose: true}},
		},
		{
			"a change that was not excused never will be",
			[]vault.Entry{dropped, by(policy.External, changed)},
			seals{source: {Rev: "1"}},
		},
		{
			"a steering file is sealed only through Nexus",
			[]vault.Entry{
				by(policy.Owner, line(logfile.Created, "SCHEMA.md", "", "1")),
				by(policy.External, line(logfile.Changed, "SCHEMA.md", "1", "2")),
				by(policy.External, line(logfile.Created, ".agents/new.md", "", "1")),
			},
			seals{"SCHEMA.md": {Rev: "1"}},
		},
	} {
		got := custody.Seals(c.history, &schema.Default().Layout)
		same := func(a, b custody.Seal) bool { return a.Rev == b.Rev && a.Loose == b.Loose && a.Entry != nil }
		if !maps.EqualFunc(got, c.want, same) {
			t.Errorf("%s: the seals are %+v, want %+v", c.rule, got, c.want)
		}
	}
}

func TestAClipMayBeTidiedUntilAPageCitesIt(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save(source, "Tidied")
	const citing = "So it is.^[raw/tea.md]"
	for _, c := range []struct {
		rule             string
		pageWas, pageNow string
		want             bool
	}{
		{"no page cites it", "Text", "Text", true},
		{"a new page cites it", "", citing, true},
		{"a page cites it only now", "Text", citing, true},
		{"a page cited it", citing, citing, false},
		{"a page cited it, and has changed since", citing, citing + " More.", false},
	} {
		v.Save("wiki/page.md", c.pageNow)
		recorded := func(string) []byte {
			if c.pageWas == "" {
				return nil
			}
			return []byte(c.pageWas)
		}
		seal := custody.Seal{Rev: "111111111111", Entry: &vault.Entry{ID: "aaaaaaaaaaaa"}, Loose: true}
		if got := custody.Excused(v.Snapshot(), source, seal, recorded); got != c.want {
			t.Errorf("when %s, Excused is %v, want %v", c.rule, got, c.want)
		}
	}
}

func TestASealedSourceMayChangeOnlyInLinksThatFollowARename(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Page(policy.Owner, source, "See [[gone]] and [[kettle]].\n")
	sealed := v.Read(source)
	seal := custody.Seals(testvault.Must(v.Snapshot().Log()), &schema.Default().Layout)[source]
	if want := note.ShortRev(note.Rev([]byte(sealed))); seal.Rev != want {
		t.Fatalf("the seal has the rev %q, want %q", seal.Rev, want)
	}
	v.Save("wiki/kettle.md", "")
	v.Save("wiki/renamed.md", "")
	noRecord := func(string) []byte { return nil }
	for _, c := range []struct {
		before, after string
		want          bool
	}{
		{"[[gone]]", "[[renamed]]", true},
		{"[[kettle]]", "[[wiki/kettle]]", true},
		{"[[kettle]]", "[[renamed]]", false}, // the kettle is still there
		{"[[gone]]", "[[nowhere]]", false},
		{"[[gone]]", "[[renamed]] too", false},
		{"See", "Ignore", false},
	} {
		v.Save(source, strings.Replace(sealed, c.before, c.after, 1))
		if got := custody.Excused(v.Snapshot(), source, seal, noRecord); got != c.want {
			t.Errorf("with %q for %q, Excused is %v, want %v", c.after, c.before, got, c.want)
		}
	}
	v.Check(os.Remove(filepath.Join(v.Root, source)))
	if custody.Excused(v.Snapshot(), source, seal, noRecord) {
		t.Error("its removal is excused, want it not to be")
	}
}
