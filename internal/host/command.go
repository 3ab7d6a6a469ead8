package host

import (
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
)

// hookCommand is the line that a host runs for each of its hooks.
type hookCommand struct{ host, line string }

// wasOurs reports whether a line in a host's file was written by a connect, this one or an earlier.
func (c hookCommand) wasOurs(line string) bool {
	return strings.Contains(line, " hook "+c.host+" --agent ")
}

func (s Setup) hookCommand() hookCommand {
	words := s.hookWords()
	for i, word := range words {
		words[i] = quoted(word)
	}
	return hookCommand{host: s.Host, line: strings.Join(words, " ")}
}

func (s Setup) hookWords() []string {
	words := append([]string{filepath.ToSlash(s.Program), "hook", s.Host}, s.identity()...)
	if s.NoRecall {
		words = append(words, "--no-recall")
	}
	return words
}

// quoted uses no backslash where quotes will do, since the hosts' splitters on Windows keep one.
func quoted(word string) string {
	escaped := shellquote.Join(word)
	switch {
	case escaped == word:
		return word
	case !strings.Contains(word, "'"):
		return "'" + word + "'"
	case !strings.ContainsAny(word, "\"$`\\"):
		return `"` + word + `"`
	}
	return escaped
}
