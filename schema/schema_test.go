package schema_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"nexus/internal/fault"
	"nexus/schema"
)

func block(yaml string) []byte { return []byte("# Rules\n\n```yaml nexus\n" + yaml + "\n```\n") }

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for yaml, want := range map[string][]string{
		"format: 1\nmin_link: 2":                  {"SCHEMA.md:5", "min_links"},
		"format: 2":                               {"pgrade"},
		"format: 1\ntimezone: Mars/Base":          {":5", "Mars/Base"},
		"format: 1\nlint: {orfan: off}":           {":5", "orphan"},
		"format: 1\nschedule: {brief: '25:00'}":   {":5", "25:00"},
		"format: 1\nfields: {title: txet}":        {":5", "txet"},
		"format: 1\nlayout: {wiki: ../outside}":   {":5", "outside"},
		"format: 1\nmin_links: 1\nmin_links: 2\n": {"min_links"},
		"defaults: {trust: high}":                 {":4", "is not a field"},
		"fields: {n: number}\ndefaults: {n: x}":   {":5", "the default of n"},
		"layout: {daily_format: YYYY-ww}":         {":4", "does not name a day"},
		"day_starts: off":                         {":4", "not a time of day"},
		"fields: {type: []}":                      {":4", "no choices"},
		"layout: {raw: .}":                        {":4", "not a visible path"},
		"layout: {log: log.txt}":                  {":4", "not a Markdown file"},
		"layout: {log: raw/log.md}":               {":4", "outside raw"},
		"ignore: ['[']":                           {":4", "not a valid glob"},
	} {
		_, err := schema.Parse(block(yaml))
		for _, part := range want {
			if err == nil || !strings.Contains(fault.From(err).Message+fault.From(err).Hint, part) {
				t.Errorf("%q gives %v, want %q", yaml, err, part)
			}
		}
	}
}

func parse(t *testing.T, yaml string) *schema.Schema {
	t.Helper()
	rules, err := schema.Parse(block(yaml))
	if err != nil {
		t.Fatalf("%q gives %v", yaml, err)
	}
	return rules
}

func TestAnEmptyBlockGivesTheDefaults(t *testing.T) {
	want := schema.Default()
	if got := parse(t, ""); !reflect.DeepEqual(got, want) {
		t.Errorf("an empty block gives %+v, want %+v", got, want)
	}
}

func TestAJobMayBeOff(t *testing.T) {
	rules := parse(t, "schedule: {brief: off, closeout: '21:15'}")
	if want := 21*time.Hour + 15*time.Minute; rules.Brief >= 0 || rules.Closeout != want {
		t.Errorf("the jobs are at %v and %v, want a negative time and %v", rules.Brief, rules.Closeout, want)
	}
}

func TestEachPathHasOnePlace(t *testing.T) {
	const flat = "layout: {wiki: ., raw: [Clips, 'in\\box/']}"
	for _, c := range []struct {
		yaml, path string
		want       schema.Place
	}{
		{"", "WIKI/concepts/a.md", schema.Wiki},
		{"", "wiki/a.png", schema.Other},
		{"", "notes/a.md", schema.Other},
		{"", "raw/a.pdf", schema.Raw},
		{"", "ops/a.md", schema.Ops},
		{"", "ops/templates/a.md", schema.Template},
		{"", "mocs/a.md", schema.Map},
		{"", "logs/journal/2026-03-02.md", schema.Dated},
		{"", "Index.md", schema.Index},
		{"", "log.md", schema.Log},
		{"", "logs/log-2026-03-02-abc.md", schema.Log},
		{"", "log-2025.md", schema.Log},
		{"", "logs/log-book.md", schema.Other},
		{"", "wiki/log-2025.md", schema.Wiki},
		{"", "raw/CLAUDE.md", schema.Steering},
		{"", "wiki/.obsidian/a.md", schema.Steering},
		{"", "wiki/HERMES.md", schema.Steering},
		{"", "wiki/hermes.md", schema.Wiki},
		{flat, "a.md", schema.Wiki},
		{flat, "clips/a.md", schema.Raw},
		{flat, "in/box/a.md", schema.Raw},
		{flat, "ops/a.md", schema.Ops},
	} {
		if got := parse(t, c.yaml).Layout.Place(c.path); got != c.want {
			t.Errorf("with %q, %s has place %d, want %d", c.yaml, c.path, got, c.want)
		}
	}
}

func TestATypeAddsFieldsAndOverridesCommonOnes(t *testing.T) {
	rules := parse(t, "fields: {updated: date, due: 'date?'}\n"+
		"types: {decision: {due: date, 'state?': [open, shut]}}\n"+
		"field_names: {updated: changed}")
	changed := schema.Field{Name: "changed", Type: "date"}
	for pageType, want := range map[string][]schema.Field{
		"concept": {changed, {Name: "due", Type: "date", Optional: true}},
		"Decision": {
			changed,
			{Name: "due", Type: "date"},
			{Name: "state", Type: "choice", Choices: []string{"open", "shut"}, Optional: true},
		},
	} {
		if got := rules.FieldsOf(pageType); !reflect.DeepEqual(got, want) {
			t.Errorf("a %s has %+v, want %+v", pageType, got, want)
		}
	}
}

func TestWhatAFieldAccepts(t *testing.T) {
	for _, c := range []struct{ fieldType, value, refusal string }{
		{"text", "anything", ""},
		{"date", "02.03.2026", ""},
		{"date", "03/02/2026", "ambiguous"},
		{"number", " 1.5 ", ""},
		{"number", "1,5", "not a number"},
		{"boolean", "Yes", ""},
		{"boolean", "maybe", "neither true nor false"},
		{"choice", "ACTIVE", ""},
		{"choice", "activ", `did you mean "active"`},
		{"choice", "walrus", "not one of active, done"},
	} {
		got := ""
		field := schema.Field{Type: c.fieldType, Choices: []string{"active", "done"}}
		if err := field.Check(c.value); err != nil {
			got = err.Error()
		}
		if (got == "") != (c.refusal == "") || !strings.Contains(got, c.refusal) {
			t.Errorf("%q as %s gives %q, want %q", c.value, c.fieldType, got, c.refusal)
		}
	}
}

func TestATagAllowsThoseNestedInIt(t *testing.T) {
	rules := parse(t, "tags: ['#AI', home/garden]")
	for tag, want := range map[string]bool{"ai": true, "Ai/agents": true, "air": false, "home": false} {
		if got := rules.AllowsTag(tag); got != want {
			t.Errorf("AllowsTag(%q) is %v, want %v", tag, got, want)
		}
	}
}

func TestIgnoreTakesGlobsAndFolders(t *testing.T) {
	rules := parse(t, "ignore: [./Drafts/, '**/*.tmp.md']")
	for path, want := range map[string]bool{"drafts/a/b.md": true, "wiki/a.tmp.md": true, "drafts.md": false} {
		if got := rules.Ignores(path); got != want {
			t.Errorf("Ignores(%q) is %v, want %v", path, got, want)
		}
	}
}

func TestDaysFollowTheWallClock(t *testing.T) {
	rules, err := schema.Parse(block("format: 1\ntimezone: Europe/Berlin\nday_starts: \"04:00\""))
	if err != nil {
		t.Fatal(err)
	}
	for moment, want := range map[string]string{
		"2026-03-29T03:59:00+02:00": "2026-03-28", "2026-03-29T04:00:00+02:00": "2026-03-29",
		"2026-10-25T03:59:00+01:00": "2026-10-24", "2026-10-25T04:00:00+01:00": "2026-10-25",
	} {
		at, _ := time.Parse(time.RFC3339, moment)
		day := rules.Day(at)
		if got := day.Format(time.DateOnly); got != want || rules.At(day, rules.DayStarts).After(at) {
			t.Errorf("%s is on %s, want %s", moment, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(block("format: 1\nfields:\n  type: [a, b]\n  due: date?\ntypes: {a: {x: text}}\n" +
		"layout: {wiki: [a, b]}\nignore: ['x/**']\nday_starts: \"04:00\""))
	f.Add([]byte("\uFEFF```yaml nexus\r\nformat: 1\r\nfield_names: {updated: u}\r\ntags: &a [x, *a]\r\n```"))
	f.Fuzz(func(t *testing.T, data []byte) {
		rules, err := schema.Parse(data)
		if err != nil {
			if !fault.Is(err, fault.Invalid) {
				t.Fatalf("%v is not a refusal", err)
			}
			return
		}
		log := rules.Layout.Log
		if rules.Location == nil || !filepath.IsLocal(log) || rules.Layout.Place(log) != schema.Log {
			t.Fatalf("%q gives %+v, want a time zone and a log inside the vault", data, rules)
		}
	})
}
