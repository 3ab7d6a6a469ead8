package adopt

import (
	"path"
	"strconv"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

var (
	upkeepVerb = lazy.Regexp(`(?i)\b(append|update|add|maintain|edit|write|record|keep|rotate)` +
		`|обнов|добав|допи[сш]|запи[сш]|вед[иё]` +
		`|更新|追加|添加`)
	upkeepFile = lazy.Regexp(`(?i)\b(log|index)\.md\b|\[\[(log|index)\]\]|\bthe (log|index)\b`)
)

// oldInstructions warns of each file that tells agents to keep the log or the index by hand.
func oldInstructions(snap *vault.Snapshot) (warnings []fault.Finding) {
	for _, f := range snap.Files() {
		isSkill := filename.Fold(path.Base(f.Path)) == "skill.md"
		if f.Place != schema.Steering && !isSkill {
			continue
		}
		data, _ := f.Read() // one that cannot be read tells an agent nothing
		if lines := upkeepLines(string(data)); len(lines) > 0 {
			warnings = append(warnings, upkeepWarning(f.Path, lines))
		}
	}
	return warnings
}

func upkeepLines(text string) (found []note.Mark) {
	for i, line := range strings.Split(text, "\n") {
		if upkeepFile.MatchString(line) && upkeepVerb.MatchString(line) {
			found = append(found, note.Mark{Line: i + 1, Text: line})
		}
	}
	return found
}

// upkeepWarning quotes the first line, and gives the numbers of all.
func upkeepWarning(file string, lines []note.Mark) fault.Finding {
	var numbers []string
	for _, line := range lines {
		numbers = append(numbers, strconv.Itoa(line.Line))
	}
	quote := note.Clip(note.OneLine(lines[0].Text), 80)
	warning := fault.Warning("old-instructions", file,
		"%q tells agents to edit the log or the index by hand; Nexus does that now, so take it out (line %s)",
		quote, message.List(numbers, 8))
	warning.Line = lines[0].Line
	warning.Target = quote
	return warning
}
