package web

import (
	"slices"
	"strings"

	"nexus/internal/text/lang"
	"nexus/internal/text/note"
)

type diffLine struct{ Class, Text string }

const maxDiffLines = 5000

// diffLines keeps one unchanged line beside each change. It cuts a long diff short, and says so.
func diffLines(l lang.Lang, diff string) (shown []diffLine) {
	all := slices.Collect(strings.Lines(note.Tidy(diff)))
	isChange := func(i int) bool { return i >= 0 && i < len(all) && strings.ContainsAny(all[i][:1], "+-") }
	for i, line := range all {
		isUnchanged := strings.ContainsAny(line[:1], " \n")
		if isUnchanged && !isChange(i-1) && !isChange(i+1) {
			if len(shown) > 0 && shown[len(shown)-1].Class != "place" {
				shown = append(shown, diffLine{"place", "⋯"})
			}
			continue
		}
		shown = append(shown, diffLine{classOf(line), inLanguage(strings.TrimSuffix(line, "\n"), l)})
		if len(shown) >= maxDiffLines {
			more := l.Say(
				"… the diff goes on; nexus log ID and nexus proposal show ID print all of it",
				"… это не все изменения; целиком их выводят nexus log ID и nexus proposal show ID",
			)
			return append(shown, diffLine{"file", more})
		}
	}
	return shown
}

// inLanguage words what a diff says of itself. The lines of its files start with a sign or a space.
func inLanguage(line string, l lang.Lang) string {
	if l != lang.Russian {
		return line
	}
	if file, isMissing := strings.CutPrefix(line, "No diff of "); isMissing {
		file, _, _ = strings.Cut(file, " at ")
		return "Прежний текст недоступен: " + file
	}
	if strings.HasPrefix(line, "The diff is cut here") {
		return "Показаны не все файлы."
	}
	return line
}

func classOf(line string) string {
	starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	switch {
	case starts("+++ "), starts("--- a/"), starts("--- /dev/null"):
		return "file"
	case starts("+"):
		return "added"
	case starts("-"):
		return "removed"
	case starts("@"):
		return "place"
	}
	return ""
}
