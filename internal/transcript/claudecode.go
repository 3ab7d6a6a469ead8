package transcript

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// claudeCodeLog is a transcript of Claude Code. Its lines form a tree, in which a rewind leaves a branch behind.
type claudeCodeLog struct {
	Conversation
	tree
	begun calls
	// origins has, for each entry, the place of its line. Replies has, by place, the reply that a line is a block of.
	origins []int
	replies map[int]string
	// leaf is the place of the last message.
	leaf int
	last time.Time
	// titles are the user's, the model's, and a summary.
	titles [3]string
	// hasMain is set once a message was no helper's, and hasParents once a line has named its parent.
	hasMain, hasParents bool
}

func newClaudeCodeLog() *claudeCodeLog {
	return &claudeCodeLog{
		Conversation: Conversation{Origin: ClaudeCode},
		begun:        calls{},
		replies:      map[int]string{},
		leaf:         root,
	}
}

// claudeCodeBookkeeping are the kinds of line that hold nothing that was said.
var claudeCodeBookkeeping = strings.Fields(`system progress queue-operation file-history-snapshot file-history-delta
	last-prompt mode permission-mode tools-used call-started atis-latch agent-name agent-color agent-setting tag pr-link
	attribution-snapshot content-replacement worktree-state api-request api-request-route api-request-shape
	api-request-blob`)

func isOfClaudeCode(line object) bool {
	kind := line["type"].Str
	isMessage := (kind == "user" || kind == "assistant") && line["message"].Get("content").Exists()
	isAside := kind == "attachment" || slices.Contains(claudeCodeBookkeeping, kind)
	return isMessage || isAside && line["sessionId"].Exists()
}

func (l *claudeCodeLog) take(line object) (isKnown bool) {
	kind := line["type"].Str
	isMessage := kind == "user" || kind == "assistant"
	e := Entry{ID: line["uuid"].Str, Time: timeOf(line["timestamp"]), IsAgents: kind == "assistant"}
	l.note(line, e.Time)
	if e.IsAgents {
		l.spendOn(line, e)
	}
	_, isRepeated := l.places[e.ID]
	isHelpers := line["isSidechain"].Bool()
	if isRepeated || isHelpers && l.hasMain { // older releases kept a helper's lines among the others
		return true
	}
	if e.ID == "" && !isMessage {
		return l.takeAside(kind, line)
	}
	place := l.tree.add(e.ID, line["parentUuid"].Str)
	if l.startsAnew(line) {
		l.parents[place] = root
	}
	defer l.creditTo(place)
	if !isMessage {
		return l.takeAside(kind, line)
	}
	l.leaf = place
	l.hasMain = l.hasMain || !isHelpers
	if e.IsAgents {
		return l.takeReply(e, line)
	}
	isTyped := !line["isMeta"].Bool() && !line["isCompactSummary"].Bool()
	return !isTyped || l.takePrompt(e, line["message"].Get("content"))
}

// startsAnew reports whether a line takes back the first prompt. Later on, a missing parent is more likely a gap.
func (l *claudeCodeLog) startsAnew(line object) bool {
	if line["type"].Str != "user" || line["parentUuid"].Raw != "null" || line["isCompactSummary"].Bool() {
		return false
	}
	isPrompt := func(e Entry) bool { return !e.IsAgents }
	return l.hasParents && len(l.Entries) > 0 && !slices.ContainsFunc(l.Entries[1:], isPrompt)
}

// note takes what most lines repeat. A fork starts with the lines of another session, so the last id counts.
func (l *claudeCodeLog) note(line object, at time.Time) {
	if id := line["sessionId"].Str; id != "" && id != l.ID {
		l.ID = strings.Clone(id)
	}
	if l.Folder == "" {
		l.Folder = strings.Clone(line["cwd"].Str)
	}
	l.hasParents = l.hasParents || line["parentUuid"].Str != ""
	l.Began = cmp.Or(l.Began, at)
	l.last = cmp.Or(at, l.last)
}

func (l *claudeCodeLog) creditTo(place int) {
	for len(l.origins) < len(l.Entries) {
		l.origins = append(l.origins, place)
	}
}

func (l *claudeCodeLog) takeAside(kind string, line object) (isKnown bool) {
	switch kind {
	case "custom-title":
		l.titles[0] = line["customTitle"].Str
	case "ai-title":
		l.titles[1] = line["aiTitle"].Str
	case "summary":
		l.takeSummary(line)
	case "cost-state":
		l.takeCosts(line)
	case "attachment":
		l.takeQueued(line)
	default:
		return slices.Contains(claudeCodeBookkeeping, kind)
	}
	return true
}

// takeSummary passes over one that is known to be of another session, as those at the top of a file can be.
func (l *claudeCodeLog) takeSummary(line object) {
	if _, isOwn := l.places[line["leafUuid"].Str]; isOwn || l.titles[2] == "" {
		l.titles[2] = line["summary"].Str
	}
}

// takeQueued takes what the user typed while the agent was at work.
func (l *claudeCodeLog) takeQueued(line object) {
	attachment := line["attachment"].Map()
	isPrompt := cmp.Or(attachment["commandMode"].Str, "prompt") == "prompt"
	if attachment["type"].Str == "queued_command" && isPrompt && line["uuid"].Str != "" {
		l.takePrompt(Entry{ID: line["uuid"].Str, Time: l.last}, attachment["prompt"])
	}
}

func (l *claudeCodeLog) takePrompt(e Entry, content gjson.Result) (isKnown bool) {
	parts, unknown := anthropicPrompt(content, l.begun)
	for i := range parts {
		parts[i] = typed(parts[i])
	}
	e.Text = paragraphs(parts...)
	l.Conversation.add(e)
	return unknown == 0
}

func (l *claudeCodeLog) takeReply(e Entry, line object) (isKnown bool) {
	message := line["message"].Map()
	if message["model"].Str == "<synthetic>" { // an error, in the form of a reply
		return true
	}
	l.replies[l.leaf] = strings.Clone(message["id"].Str)
	return l.addAnthropicReply(e, message["content"], l.begun) == 0
}

// spendOn takes a reply's tokens. Each of its blocks has a line that repeats them, and the last has them all.
func (l *claudeCodeLog) spendOn(line object, e Entry) {
	message := line["message"].Map()
	usage := message["usage"].Map()
	l.spend(Spending{
		ID:    cmp.Or(message["id"].Str, e.ID),
		Time:  l.last,
		Model: message["model"].Str,
		Amount: Amount{
			Input:      usage["input_tokens"].Int(),
			Output:     usage["output_tokens"].Int(),
			Cached:     usage["cache_read_input_tokens"].Int(),
			CacheWrite: usage["cache_creation_input_tokens"].Int(),
			Cost:       line["costUSD"].Float(),
		},
	})
}

// takeCosts takes the running totals of money, which go on across resumes and have the helpers' too.
// A fork starts with those of its original, so they go by the first reply and not by the session.
func (l *claudeCodeLog) takeCosts(line object) {
	costs := map[string]float64{}
	for name, usage := range line["modelUsage"].ForEach {
		model, _, _ := strings.Cut(name.Str, "[") // after which stands the size of its window
		costs[model] += usage.Get("costUSD").Float()
	}
	if len(l.Spent) == 0 {
		return
	}
	if len(costs) == 0 {
		costs[l.Spent[len(l.Spent)-1].Model] = line["totalCostUSD"].Float()
	}
	for model, cost := range costs {
		id := fmt.Sprint(l.Spent[0].ID, " ", l.Spent[0].Time.Unix(), " ", model)
		l.spend(Spending{ID: id, Time: l.last, Model: model, IsTotal: true, Amount: Amount{Cost: cost}})
	}
}

// finish keeps the branch of the last message, with the calls that its replies made side by side.
func (l *claudeCodeLog) finish(file string) *Conversation {
	isOnBranch := l.branch(l.leaf)
	keptReplies := map[string]bool{}
	for place, reply := range l.replies {
		keptReplies[reply] = keptReplies[reply] || isOnBranch[place] && reply != ""
	}
	c := l.Conversation
	c.Entries = nil
	for i, place := range l.origins {
		if isOnBranch[place] || place > l.leaf || keptReplies[l.replies[place]] {
			c.Entries = append(c.Entries, l.Entries[i])
		}
	}
	c.Title = cmp.Or(l.titles[:]...)
	c.IsHelper = !l.hasMain
	return &c
}

func claudeCodeHelpers(c *Conversation) []string {
	folder := filepath.Join(strings.TrimSuffix(c.File, filepath.Ext(c.File)), "subagents")
	files, _ := Files(folder) // most have none
	return files
}
