package host

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"
)

const skillFile = "skills/nexus/SKILL.md"

var (
	//go:embed skill.md
	skillText string
	// unmarkedSkill is what the first release wrote, with no marker lines around it.
	//
	//go:embed skill_unmarked.md
	unmarkedSkill string
)

// skill keeps Nexus's steps between marker lines, since users and their agents add to a skill.
func skill() Editor {
	const endOfHead = "\n---\n"
	fields, body, _ := strings.Cut(skillText, endOfHead)
	head, steps := fields+endOfHead, markdownBlock(body)
	add := func(data []byte) ([]byte, error) {
		data = withStart(data, unmarkedSkill, head)
		if len(data) == 0 {
			data = []byte(head)
		}
		return steps.Add(data)
	}
	remove := func(data []byte) ([]byte, error) {
		rest, err := steps.Remove(withStart(data, unmarkedSkill, head))
		if added := withStart(rest, head, ""); len(bytes.TrimSpace(added)) == 0 {
			return nil, err
		}
		return rest, err
	}
	return Editor{Add: add, Remove: remove}
}

// withStart replaces the lines that a file starts with, if it does, in the file's own line endings.
func withStart(data []byte, old, next string) []byte {
	if bytes.Contains(data, []byte("\r\n")) {
		old, next = withCRLF(old), withCRLF(next)
	}
	rest, found := bytes.CutPrefix(withoutBOM(data), []byte(old))
	if !found {
		return data
	}
	return slices.Concat([]byte(next), rest)
}
