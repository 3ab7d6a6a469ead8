// Package policy says what each agent may write.
//
// [Parse] reads one .agents/NAME.md. [Team.Active] finds the policy of whoever
// is acting, and [Policy.Allows] judges one change to one file. The package
// does no I/O. Its exported names stay compatible in later releases.
package policy

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"nexus/internal/fault"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/spelling"
)

// Names that no policy file can take.
const (
	Owner    = "owner"    // the person
	Nexus    = "nexus"    // Nexus's own jobs
	External = "external" // edits that Nexus found
)

// The statuses of an agent.
const (
	Active  = "active"
	Paused  = "paused"
	Retired = "retired"
)

// Policy is one agent's zones and standing instructions.
type Policy struct {
	Name string `json:"name"`
	Role string `json:"role"`
	// Write, Add and Deny are globs, in which {project} is the current project.
	Write     []string `json:"write"`
	Add       []string `json:"add"`
	Deny      []string `json:"deny"`
	Status    string   `json:"status"`
	Successor string   `json:"successor,omitempty"`
	// Instructions is the body of the file.
	Instructions string `json:"-"`
	// Problem says why the file cannot be read. Such an agent may write nothing.
	Problem     string `json:"problem,omitempty"`
	ProblemLine int    `json:"-"`
}

var (
	keys = []string{"role", "write", "add", "deny", "status", "successor"}
	// Other programs describe agents with these.
	tolerated = []string{"name", "title", "description", "tags", "aliases", "model", "created", "updated"}
)

// ValidName reports whether name can be an agent's: lower case, and not reserved.
func ValidName(name string) bool {
	return isWellFormed(name) && name != Owner && name != Nexus && name != External
}

// isWellFormed has no regular expression, since one with Unicode's classes is slow to compile and every command asks.
func isWellFormed(name string) bool {
	for i, r := range name {
		isPunctuation := i > 0 && strings.ContainsRune("._-", r)
		if !isPunctuation && !unicode.In(r, unicode.Ll, unicode.Lo, unicode.N) {
			return false
		}
	}
	return name != "" && len(name) <= 64
}

// Base returns the agent that a name stands for: "hermes" for "hermes/scout".
func Base(name string) string {
	base, _, _ := strings.Cut(name, "/")
	return base
}

// Parse reads the policy file of the named agent.
func Parse(name string, data []byte) Policy {
	n := note.Parse(data)
	body, _ := note.Body(data)
	p := Policy{
		Name:         name,
		Role:         n.Fields.Text("role"),
		Write:        globs(n.Fields, "write"),
		Add:          globs(n.Fields, "add"),
		Deny:         globs(n.Fields, "deny"),
		Status:       strings.ToLower(n.Fields.Text("status")),
		Successor:    strings.ToLower(n.Fields.Text("successor")),
		Instructions: note.Tidy(string(body)),
	}
	if p.Status == "" {
		p.Status = Active
	}
	problem := p.check(n)
	p.Problem, p.ProblemLine = problem.Text, problem.Line
	return p
}

func globs(fields note.Fields, key string) []string {
	list := []string{}
	for _, glob := range fields.List(key) {
		glob = strings.ReplaceAll(strings.TrimSpace(glob), `\`, "/")
		glob = strings.TrimPrefix(glob, "./")
		glob = strings.TrimPrefix(glob, "/")
		if strings.HasSuffix(glob, "/") {
			glob += "**"
		}
		list = append(list, glob)
	}
	return list
}

// check returns the first thing that is wrong with the policy's file, if any is.
func (p Policy) check(n *note.Note) note.Mark {
	switch {
	case n.Unreadable.Text != "":
		return n.Unreadable
	case n.FrontProblem.Text != "":
		return n.FrontProblem
	case !ValidName(p.Name):
		problem := fmt.Sprintf(
			"%q cannot name an agent: use lower-case letters, digits and dashes, and not owner, nexus or external",
			p.Name)
		return note.Mark{Line: 1, Text: problem}
	}
	for _, f := range n.Fields {
		if problem := p.checkField(n.Fields, f); problem != "" {
			return note.Mark{Line: f.Line, Text: problem}
		}
	}
	return note.Mark{}
}

func (p Policy) checkField(fields note.Fields, f note.Field) (problem string) {
	key := strings.ToLower(f.Key)
	switch {
	case slices.Contains(tolerated, key):
	case !slices.Contains(keys, key):
		nearest, _ := spelling.Nearest(key, keys)
		return fmt.Sprintf("unknown key %q; the nearest known key is %q", f.Key, nearest)
	case f.Shape == note.Nested:
		return fmt.Sprintf("%s must hold plain values; put each glob in quotes", key)
	case key == "status" && !slices.Contains([]string{Active, Paused, Retired}, p.Status):
		return fmt.Sprintf("the status %q is not active, paused or retired", p.Status)
	case key == "write" || key == "add" || key == "deny":
		for _, glob := range globs(fields, f.Key) {
			if !doublestar.ValidatePattern(glob) {
				return fmt.Sprintf("%q is not a valid glob", glob)
			}
		}
	}
	return ""
}

// Team is the policies of a vault, by name.
type Team []Policy

// Find returns the policy that governs name, whatever its status.
func (t Team) Find(name string) (Policy, bool) {
	if name == Owner {
		return ownersPolicy(), true
	}
	base, helper, isHelper := strings.Cut(name, "/")
	if !ValidName(base) || isHelper && !isWellFormed(helper) {
		return Policy{}, false
	}
	i := slices.IndexFunc(t, func(p Policy) bool { return p.Name == base })
	if i < 0 {
		return Policy{}, false
	}
	return t[i], true
}

func ownersPolicy() Policy {
	return Policy{
		Name:   Owner,
		Role:   "The person whose vault this is",
		Write:  []string{"**"},
		Add:    []string{},
		Deny:   []string{},
		Status: Active,
	}
}

// Names returns the name of each agent, and the owner's.
func (t Team) Names() []string {
	var names []string
	for _, p := range t {
		if ValidName(p.Name) {
			names = append(names, p.Name)
		}
	}
	return append(names, Owner)
}

// Active returns the policy of name, or says why that agent may not act.
func (t Team) Active(name string) (Policy, error) {
	p, ok := t.Find(name)
	switch {
	case name == Nexus || name == External:
		return p, fault.New(fault.Denied, "the name %s is reserved for Nexus itself", name).
			WithHint("Act as one of: %s.", strings.Join(t.Names(), ", "))
	case !ok:
		return p, fault.New(fault.Denied, "there is no agent %q; the team is %s", name, strings.Join(t.Names(), ", ")).
			WithHint("The owner can add one with nexus agent add NAME.")
	case p.Problem != "":
		return p, fault.New(fault.Denied, "the policy of %s is broken: .agents/%s.md:%d: %s",
			p.Name, p.Name, p.ProblemLine, message.Stored(p.Problem)).
			WithHint("Ask the owner to mend it.")
	case p.Status == Paused:
		return p, fault.New(fault.Denied, "%s is paused and may not change the vault", p.Name).
			WithHint("Stop, and ask the owner to run nexus agent resume %s.", p.Name)
	case p.Status == Retired && p.Successor != "":
		return p, fault.New(fault.Denied, "%s is retired", p.Name).WithHint("Its work goes to %s.", p.Successor)
	case p.Status == Retired:
		return p, fault.New(fault.Denied, "%s is retired", p.Name).WithHint("Ask the owner who does its work now.")
	}
	return p, nil
}
