package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"nexus/internal/text/lazy"
)

// Call is one of a tool. Of its output nothing is kept but the commits that git announced.
type Call struct {
	// Subject is the first line of what it was mainly given, such as a command or a path.
	Tool, Subject string
	// Files are those that it was to change, as it named them.
	Files []string
	// Commits has a short hash and a subject for each.
	Commits   []string
	HasFailed bool
	// IsShell is set for one that runs a command, and IsHandoff for one that seems to ask Nexus to take a hand-off.
	IsShell, IsHandoff bool
	// CommitCommand is the whole command, if that asks git to commit.
	CommitCommand string
}

var (
	pathKeys    = []string{"file_path", "filePath", "notebook_path", "path", "page"}
	subjectKeys = slices.Concat([]string{"command", "cmd", "pattern", "query"}, pathKeys,
		[]string{"url", "description", "title", "question", "goal", "skill", "name", "text"})
	fileTools = []string{"write", "edit", "multiedit", "notebookedit", "write_file", "replace", "patch", "apply_patch"}
)

var (
	patchedFile    = lazy.Regexp(`(?m)^\*\*\* ?(?:Add|Update|Delete) File: ?(.+?)\r?$`)
	commitCommand  = lazy.Regexp(`\bgit(?: -[cC] \S+| --\S+)* (?:commit|cherry-pick|revert)\b`)
	announced      = lazy.Regexp(`(?m)^\[[^\]\n]+ ([0-9a-f]{7,40})\] (.+?)\r?$`)
	handoffCommand = lazy.Regexp(`\bnexus\b[^\n;&|]* handoff\b[^;&|]*--(?:did|decided|rejected|next|closes)\b`)
)

// newCall takes a tool's arguments as an object, or as one text.
func newCall(tool string, arguments gjson.Result) *Call {
	if arguments.Type == gjson.String && strings.HasPrefix(arguments.Str, "{") {
		arguments = gjson.Parse(arguments.Str)
	}
	given := arguments.Map()
	c := &Call{Tool: strings.Clone(tool), IsHandoff: ownTool(tool) == "handoff"}
	if slices.Contains(fileTools, cmp.Or(ownTool(tool), strings.ToLower(tool))) {
		patch := cmp.Or(firstOf(given, []string{"patch", "patchText", "input"}), arguments.Str)
		c.addFiles(firstOf(given, pathKeys), patch)
	}
	if command := firstOf(given, []string{"command", "cmd"}); command != "" {
		c.IsShell = true
		if strings.Contains(command, "git") && commitCommand.MatchString(command) {
			c.CommitCommand = strings.Clone(command)
		}
		c.IsHandoff = strings.Contains(command, "handoff") && handoffCommand.MatchString(command)
	}
	named := cmp.Or(given["questions"].Get("0.question").Str, strings.Join(c.Files, ", "))
	if tool == "artifacts" { // whose command is only "create" or "update"
		named = given["title"].Str
	}
	c.Subject = firstLine(cmp.Or(named, firstOf(given, subjectKeys), arguments.Str))
	return c
}

// ownTool returns the name of one of Nexus's tools without what the host puts before it, or "" for any other tool.
func ownTool(tool string) string {
	_, name, _ := strings.Cut(tool, "nexus_")
	return strings.TrimPrefix(name, "_")
}

func (c *Call) addFiles(path, patch string) {
	if path != "" {
		c.Files = append(c.Files, strings.Clone(path))
	}
	for _, m := range patchedFile.FindAllStringSubmatch(patch, -1) {
		c.Files = append(c.Files, strings.Clone(m[1]))
	}
}

// firstOf returns the first text under any of some keys. Of a shell's arguments that is the last.
func firstOf(given map[string]gjson.Result, keys []string) string {
	for _, key := range keys {
		if text := commandOf(given[key]); text != "" {
			return text
		}
	}
	return ""
}

func commandOf(value gjson.Result) string {
	var words []string
	for _, word := range value.Array() {
		words = append(words, word.Str)
	}
	if len(words) == 3 && strings.HasPrefix(words[1], "-") && strings.HasSuffix(words[0], "sh") {
		return words[2]
	}
	return strings.Join(words, " ")
}

func firstLine(text string) string {
	line, _, hasMore := strings.Cut(strings.TrimSpace(text), "\n")
	if hasMore {
		return line + " …"
	}
	return strings.Clone(line)
}

// finish takes the tool's answer. The call is nil where the transcript lacks it.
func (c *Call) finish(output gjson.Result, hasFailed bool) {
	if c == nil {
		return
	}
	c.HasFailed = hasFailed
	if c.CommitCommand == "" {
		return
	}
	c.Commits = nil
	for _, m := range announced.FindAllStringSubmatch(textsIn(output), -1) {
		c.Commits = append(c.Commits, m[1]+" "+m[2])
	}
}

// textsIn joins the texts of a tool's answer, which hosts wrap in JSON of their own, and that sometimes in a text.
func textsIn(value gjson.Result) string {
	var texts []string
	for pending := []gjson.Result{value}; len(pending) > 0 && len(texts) < 100; pending = pending[1:] {
		switch next := pending[0]; {
		case strings.HasPrefix(next.Str, `{"`):
			pending = append(pending, gjson.Parse(next.Str))
		case next.Type == gjson.JSON:
			for _, member := range next.ForEach {
				pending = append(pending, member)
			}
		}
		texts = append(texts, pending[0].Str)
	}
	return strings.Join(texts, "\n")
}

// calls finds the call that an answer is for, by its id.
type calls map[string]*Call

func (all calls) begin(id, tool string, arguments gjson.Result) *Call {
	c := newCall(tool, arguments)
	all[strings.Clone(id)] = c
	return c
}
