package change

import "bytes"

// Role says on whose account a file changes. A file that is changed twice in
// one plan takes the later role of this list.
type Role uint8

// The roles.
const (
	Generated Role = iota // Nexus's own text
	Mended                // link targets that follow a move
	Granted               // by a verb open to every agent: no zone is needed
	Exact                 // needs a zone; the bytes stay as given
	Asked                 // needs a zone; a wiki page has its fields filled in
)

// IsRequested reports whether the change is what someone asked for, and not Nexus's own doing.
func (r Role) IsRequested() bool { return r >= Granted }

func (r Role) needsZone() bool { return r >= Exact }

// Step is the change to one file. Nil bytes mean no file.
type Step struct {
	Path     string
	Old, New []byte
	Role     Role
	// From is where the file was moved from, and To where it was moved to.
	From, To string

	// written is set when an agent's own tool has made the change, and left onDisk.
	written bool
	onDisk  []byte

	// inPassing is set by UpdateInPassing, and sealsNothing has the change logged as a mending.
	inPassing, sealsNothing bool

	executable  bool // it is to be made so
	rewritten   bool // the page was written anew, not edited
	filledLines int  // how many were added to its frontmatter
}

// MovesAway reports whether the file is moved, and nothing takes its place. The step at To tells of that move.
func (s *Step) MovesAway() bool { return s.New == nil && s.To != "" }

// ReplacesRemoved reports whether a moved file takes the place of one that the plan removes.
func (s *Step) ReplacesRemoved() bool { return s.From != "" && s.Old != nil && s.To == "" }

func (s *Step) creates() bool { return s.Old == nil && s.New != nil }

func (s *Step) keepsBytes() bool { return same(s.Old, s.New) }

func (s *Step) doesNothing() bool { return s.keepsBytes() && s.From == "" && s.To == "" }

// same tells an empty file from no file, which bytes.Equal does not.
func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }
