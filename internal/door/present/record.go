package present

import (
	"strings"

	"nexus/internal/memory/record"
	"nexus/internal/service"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// Remembered gives the new record's id, and the records that it may have outdated.
func Remembered(r service.Remembered) Text {
	return recorded(r.Result, []*record.Record{r.Record}, r.Similar)
}

// HandedOff is Remembered for the records of a hand-off.
func HandedOff(r service.HandedOff) Text { return recorded(r.Result, r.Records, r.Similar) }

func recorded(r service.Result, records []*record.Record, similar []record.Similar) Text {
	t := Change(r)
	if r.DryRun { // whose ids will be others
		records = nil
	}
	for _, each := range records {
		t.Result.line("record %s %s: %s", each.ID, each.Kind, note.Clip(each.Text, 60))
	}
	if len(similar) > 0 {
		t.Result.line("Still standing, and perhaps on the same subject. End what no longer holds:")
	}
	for _, s := range similar {
		kind := string(s.Kind)
		if s.Project == "" && len(records) > 0 && records[0].Project != "" {
			kind += ", for every project"
		}
		t.Result.line("  %s %s %s: %s", s.ID, s.Date, kind, note.Clip(s.Text, 200))
		if !r.DryRun {
			t.Result.line("    %s", s.Call())
		}
	}
	return t
}

// Recalled gives each record a line, and its end another.
func Recalled(r record.Recalled) (t Text) {
	namesProject := !haveOneProject(r.Records)
	for _, a := range r.Records {
		marks := marksOf(a.Record)
		if namesProject && a.Project != "" {
			marks = append(marks, "in "+a.Project)
		}
		t.Result.add(leadOf(a))
		t.Result.line("%s %s %s (%s): %s", a.ID, a.Date, a.Kind, strings.Join(marks, ", "), a.Shown)
		if !a.Stands() {
			t.Result.line("    %s", endOf(a.Record))
		}
	}
	switch {
	case len(r.Elsewhere) > 0:
		others := message.List(r.Elsewhere, 3)
		t.Remarks.line("No record of this project answers. Try %s %s.", message.Flag("project"), others)
	case len(r.Records) == 0:
		t.Remarks.line("No record answers. %s looks in the pages too.", message.Verb("search"))
	case r.More > 0:
		t.Remarks.line("… and %d more; %s 0 gives all.", r.More, message.Flag("limit"))
	}
	t.tellOfPeriod(r.Period)
	t.tellOfModel(r.Pending, r.Fallback)
	return t
}

func haveOneProject(answers []record.Answer) bool {
	for _, a := range answers {
		if a.Project != answers[0].Project {
			return false
		}
	}
	return true
}

// leadOf puts first what keeps a reader from taking a record for the last word.
func leadOf(a record.Answer) string {
	switch {
	case !a.Stands():
		return "[" + string(a.Status) + "] "
	case a.Newer != "":
		return "  [older than " + a.Newer + "] "
	}
	return ""
}

func marksOf(r *record.Record) []string {
	marks := []string{r.Agent}
	if r.Pinned {
		marks = append(marks, "pinned")
	}
	if r.Since != "" {
		marks = append(marks, "since "+r.Since)
	}
	if r.Until != "" {
		marks = append(marks, "until "+r.Until)
	}
	return marks
}

func endOf(r *record.Record) string {
	if r.Ended == "" {
		return "struck out in " + r.Path
	}
	end := string(r.Status) + after(" by ", r.ReplacedBy) + " on " + r.Ended
	if r.EndedBy != "" {
		end += " (" + r.EndedBy + ")"
	}
	return end + after(": ", note.Clip(r.Why, 300))
}
