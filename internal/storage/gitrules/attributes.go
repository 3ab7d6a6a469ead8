package gitrules

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// AttributesFile is the name of a folder's own attribute rules.
const AttributesFile = ".gitattributes"

// State is what the rules say of one attribute: Set, Unset, Unspecified, or "=" and a value.
type State string

// The states that have no value.
const (
	Unspecified State = ""
	Set         State = "+"
	Unset       State = "-"
)

// Value returns the "lf" of eol=lf, or "".
func (s State) Value() string {
	if value, has := strings.CutPrefix(string(s), "="); has {
		return value
	}
	return ""
}

// Spell returns the word by which a rule gives an attribute this state.
func (s State) Spell(name string) string {
	switch s {
	case Unspecified:
		return "!" + name
	case Set:
		return name
	case Unset:
		return "-" + name
	}
	return name + string(s)
}

type assignment struct {
	name  string
	state State
}

type attributeRule struct {
	pattern
	assignments []assignment
}

// Attributes are a repository's attribute rules, read as folders come up. They are safe for concurrent use.
type Attributes struct {
	dialect Dialect
	source  Source
	info    []attributeRule
	macros  map[string][]assignment

	mu      sync.Mutex
	folders map[string][]attributeRule // the weakest first
}

// NewAttributes takes info/attributes, which is the strongest file, and the
// weakest ones in their order: the system's, then the user's.
func NewAttributes(d Dialect, source Source, info []byte, outer ...[]byte) *Attributes {
	a := &Attributes{dialect: d, source: source, macros: map[string][]assignment{}}
	root := a.parse([]byte("[attr]binary -diff -merge -text"), "")
	for _, file := range append(slices.Clip(outer), source(AttributesFile)) {
		root = append(root, a.parse(file, "")...)
	}
	a.folders = map[string][]attributeRule{"": root}
	a.info = a.parse(info, "")
	return a
}

const (
	blanks        = " \t\r\n"
	maxRuleLength = 2048
)

// parse skips each line that git would. Only a file of the root may define a macro.
func (a *Attributes) parse(file []byte, folder string) (rules []attributeRule) {
	for line := range lines(file) {
		text, rest := cutPattern(strings.TrimLeft(line, blanks))
		assignments, wellFormed := parseAssignments(rest)
		if text == "" || !wellFormed || len(line) >= maxRuleLength {
			continue
		}
		if macro, defines := strings.CutPrefix(text, "[attr]"); defines && macro != "" {
			if folder == "" {
				a.macros[macro] = assignments
			}
			continue
		}
		if p, valid := a.dialect.parse(text, folder); valid && !p.negated {
			rules = append(rules, attributeRule{p, assignments})
		}
	}
	return rules
}

// cutPattern splits a line after its pattern, which may be in C's quotes. A comment has none.
func cutPattern(line string) (text, rest string) {
	if strings.HasPrefix(line, "#") {
		return "", ""
	}
	if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
		text, _ = strconv.Unquote(quoted) // it is a valid one
		return text, line[len(quoted):]
	}
	if end := strings.IndexAny(line, blanks); end >= 0 {
		return line[:end], line[end:]
	}
	return line, ""
}

func parseAssignments(text string) (assignments []assignment, wellFormed bool) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(blanks, r) }) {
		name, value, hasValue := strings.Cut(word, "=")
		state := Set
		switch {
		case word[0] == '-':
			name = name[1:]
			state = Unset
		case word[0] == '!':
			name = name[1:]
			state = Unspecified
		case hasValue:
			state = State("=" + value)
		}
		const allowed = "-._0123456789abcdefghijklmnopqrstuvwxyz"
		if name == "" || name[0] == '-' || strings.Trim(lower(name), allowed) != "" {
			return nil, false
		}
		assignments = append(assignments, assignment{name, state})
	}
	return assignments, true
}

func (a *Attributes) folder(path string) []attributeRule {
	rules, known := a.folders[path]
	if known {
		return rules
	}
	inherited := a.folder(folderOf(path))
	own := a.parse(a.source(path+AttributesFile), path)
	rules = append(slices.Clip(inherited), own...)
	a.folders[path] = rules
	return rules
}

// Of returns the attributes of a file.
func (a *Attributes) Of(path string) map[string]State {
	a.mu.Lock()
	inherited := a.folder(folderOf(path))
	a.mu.Unlock()
	states := map[string]State{}
	s := a.dialect.subject(path)
	for _, rules := range [][]attributeRule{a.info, inherited} {
		for i := len(rules) - 1; i >= 0; i-- {
			if rules[i].matches(s) {
				a.assign(states, rules[i].assignments)
			}
		}
	}
	return states
}

// assign goes from the strongest word to the weakest, so the first on an attribute stands.
func (a *Attributes) assign(states map[string]State, assignments []assignment) {
	for _, word := range slices.Backward(assignments) {
		if _, decided := states[word.name]; decided {
			continue
		}
		states[word.name] = word.state
		if word.state == Set {
			a.assign(states, a.macros[word.name])
		}
	}
}

// Filters returns the filters that the rules name in these folders, and in those above them.
func (a *Attributes) Filters(folders ...string) (names []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	rules := slices.Concat(a.info, a.folder(""))
	for _, folder := range folders {
		rules = append(rules, a.folder(folder)...)
	}
	for _, rule := range rules {
		states := map[string]State{}
		a.assign(states, rule.assignments)
		if name := states["filter"].Value(); name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
