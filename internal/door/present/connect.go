package present

import (
	"cmp"
	"encoding/json"
	"strings"

	"nexus/internal/text/message"
	"nexus/internal/upkeep/connect"
)

// Connection tells what connect or disconnect changed, what it granted, and what is left to do.
func Connection(o connect.Outcome) Text {
	text := o.Diff
	if text == "" && len(o.Files) > 0 {
		text = "changed " + strings.Join(o.Files, "\nchanged ") + "\n"
	}
	text = cmp.Or(text, "Nothing changed.\n")
	for _, grant := range o.Granted {
		text += "granted " + grant + "\n"
	}
	return Verbatim(text + strings.Join(append(o.Notes, ""), "\n"))
}

// ServerEntry prints one as a client's settings have it.
func ServerEntry(e connect.Entry) Text {
	text, _ := json.MarshalIndent(e, "", "  ") // strings always fit
	t := Verbatim(string(text) + "\n")
	if e.Stranger != "" {
		t.Remarks.line("The team has no agent %s yet. Add it with %s, or name another with %s.",
			e.Stranger, message.Verb("agent add").On("name", e.Stranger), message.Flag("agent"))
	}
	return t
}
