package adopt

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/filename"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/schema"
	"nexus/vault"
)

var (
	upkeepVerb = regexp.MustCompile(`(?i)\b(append|update|add|maintain|edit|write|record|keep|rotate)|обнов|добав|допи[сш]|запи[сш]|вед[иё]|更新|追加|添加`)
	upkeepFile = regexp.MustCompile(`(?i)\b(log|index)\.md\b|\[\[(log|index)\]\]|\bthe (log|index)\b`)
)

// OldInstructions finds the lines that tell agents to keep the log or the index by hand.
func OldInstructions(snap *vault.Snapshot) []fault.Finding {
	var found []fault.Finding
	for _, f := range snap.Files() {
		if f.Place != schema.Steering && filename.Fold(path.Base(f.Path)) != "skill.md" {
			continue
		}
		data, _ := f.Read()
		number := 0
		var lines []string
		first := fault.Warning("old-instructions", f.Path, "")
		for line := range strings.Lines(string(data)) {
			if number++; upkeepFile.MatchString(line) && upkeepVerb.MatchString(line) {
				if lines = append(lines, strconv.Itoa(number)); len(lines) == 1 {
					first.Line, first.Target = number, note.Clip(note.OneLine(line), 80)
				}
			}
		}
		if len(lines) > 0 {
			first = first.Saying("%q tells agents to edit the log or the index by hand; Nexus does that now, so take it out (line %s)",
				first.Target, message.List(lines, 8))
			found = append(found, first)
		}
	}
	return found
}
