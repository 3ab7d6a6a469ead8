// Package schemafile knows which file holds a vault's rules.
package schemafile

import "nexus/schema"

const (
	// Usual is the one that init makes.
	Usual = "SCHEMA.md"
	// Spare is for a vault in which that would take over links. Obsidian sees no dot file, so no link opens it.
	Spare = ".nexus-schema.md"
)

// Is reports whether a file has either name.
func Is(file string) bool { return file == Usual || file == Spare }

// Find returns the name and the text of the rules. read gives nil for a file that is not there, and so does Find.
// Where the spare file is in use, a SCHEMA.md with no rules in it is somebody's note.
func Find(read func(file string) ([]byte, error)) (file string, text []byte, err error) {
	text, err = read(Usual)
	if schema.HasBlock(text) {
		return Usual, text, err
	}
	if spare, spareErr := read(Spare); spare != nil || spareErr != nil {
		return Spare, spare, spareErr
	}
	return Usual, text, err
}
