// Package sparename gives a note of Nexus's own another name, where under its usual one it would take over links.
package sparename

import (
	"path"
	"strings"

	"nexus/internal/model/reference"
	"nexus/internal/text/filename"
	"nexus/vault"
)

const prefix = "nexus-"

// Of returns the spare path for a usual one.
func Of(usual string) string {
	folder, name := path.Split(usual)
	return folder + prefix + strings.ToLower(name)
}

// UsualStem returns the stem that a file under either name has under its usual one.
func UsualStem(file string) string { return strings.TrimPrefix(filename.Stem(file), prefix) }

// Found returns the path at which a note is, or its usual one if it is at neither.
func Found(snap *vault.Snapshot, usual string) string {
	if snap.File(usual) == nil && snap.File(Of(usual)) != nil {
		return Of(usual)
	}
	return usual
}

// ToWrite returns the path at which a note is, or is to be made. A link that Nexus can lengthen costs it no name.
func ToWrite(snap *vault.Snapshot, usual string) string {
	file := Found(snap, usual)
	if reference.WouldTakeFixed(snap, file) {
		return Of(usual)
	}
	return file
}
