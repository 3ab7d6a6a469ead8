package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// geminiLog is a chat of Gemini CLI. A message is written again each time that it grows.
// A compression writes what the model will still read again, under new ids, and then has a "$patch" remove the old.
type geminiLog struct {
	Conversation
	order    []string
	messages map[string][]Entry
}

func newGeminiLog() *geminiLog {
	return &geminiLog{Conversation: Conversation{Origin: Gemini}, messages: map[string][]Entry{}}
}

func isOfGemini(line object) bool { return line["sessionId"].Exists() && line["projectHash"].Exists() }

func (l *geminiLog) take(line object) (isKnown bool) {
	switch {
	case line["$rewindTo"].Exists():
		l.rewindTo(line["$rewindTo"].Str)
	case line["$set"].Exists():
		l.takeSession(line["$set"].Map())
	case isOfGemini(line):
		l.takeSession(line)
	case line["$patch"].Get("removeIds").Exists():
		l.dropCopies()
	case !line["$patch"].Exists():
		return l.takeMessage(line)
	}
	return true
}

// dropCopies drops the prompts since the last reply that repeat an earlier one. The copy of a reply has no entry.
func (l *geminiLog) dropCopies() {
	isSaid := map[string]bool{}
	var copies []string
	for _, id := range l.order {
		for _, e := range l.messages[id] {
			switch {
			case e.IsAgents:
				copies = nil
			case isSaid[e.Text]:
				copies = append(copies, id)
			}
			isSaid[e.Text] = true
		}
	}
	for _, id := range copies {
		l.messages[id] = nil
	}
}

func (l *geminiLog) rewindTo(id string) {
	if place := slices.Index(l.order, id); place >= 0 {
		for _, later := range l.order[place:] {
			delete(l.messages, later)
		}
		l.order = l.order[:place]
	}
}

func (l *geminiLog) takeSession(fields object) {
	l.ID = cmp.Or(l.ID, strings.Clone(fields["sessionId"].Str))
	l.Title = cmp.Or(strings.Clone(fields["summary"].Str), l.Title)
	l.Began = cmp.Or(l.Began, timeOf(fields["startTime"]))
	l.IsHelper = l.IsHelper || fields["kind"].Str == "subagent"
	for _, message := range fields["messages"].Array() {
		if _, isKnown := l.messages[message.Get("id").Str]; !isKnown {
			l.takeMessage(message.Map())
		}
	}
	if fields["messages"].Exists() { // as older releases end a compression
		l.dropCopies()
	}
}

func (l *geminiLog) takeMessage(message object) (isKnown bool) {
	e := Entry{ID: strings.Clone(message["id"].Str), Time: timeOf(message["timestamp"])}
	var said Conversation
	switch message["type"].Str {
	case "user":
		e.Text = geminiPrompt(message)
		said.add(e)
	case "gemini":
		e.IsAgents = true
		said.addGeminiReply(e, message)
		l.spend(Spending{ID: e.ID, Time: e.Time, Model: message["model"].Str, Amount: geminiAmount(message["tokens"])})
	case "info", "warning", "error":
	default:
		return false
	}
	if _, isUpdate := l.messages[e.ID]; !isUpdate {
		l.order = append(l.order, e.ID)
	}
	l.messages[e.ID] = said.Entries
	return true
}

// geminiPrompt prefers the prompt as it was typed, before the files that it names were put into it.
func geminiPrompt(message object) string {
	content := message["displayContent"]
	if !content.Exists() {
		content = message["content"]
	}
	var parts []string
	for _, part := range content.Array() {
		parts = append(parts, typed(cmp.Or(part.Str, part.Get("text").Str)))
	}
	return paragraphs(parts...)
}

// addGeminiReply takes only a text: a list of parts is what a compression put into the model's mouth.
func (c *Conversation) addGeminiReply(e Entry, message object) {
	words := e
	words.Text = message["content"].Str
	c.add(words)
	for _, value := range message["toolCalls"].Array() {
		call := value.Map()
		e.ID = call["id"].Str
		e.Call = newCall(call["name"].Str, call["args"])
		e.Call.finish(call["result"], call["status"].Str == "error" || call["status"].Str == "cancelled")
		c.add(e)
	}
}

func geminiAmount(value gjson.Result) Amount {
	tokens := value.Map()
	return Amount{
		Input:  tokens["input"].Int() - tokens["cached"].Int() + tokens["tool"].Int(),
		Output: tokens["output"].Int() + tokens["thoughts"].Int(),
		Cached: tokens["cached"].Int(),
	}
}

func (l *geminiLog) finish(file string) *Conversation {
	for _, id := range l.order {
		l.Entries = append(l.Entries, l.messages[id]...)
	}
	if project, _, isInStore := strings.Cut(filepath.ToSlash(file), "/chats/"); isInStore {
		folder, _ := os.ReadFile(filepath.Join(project, ".project_root")) // older releases keep none
		l.Folder = strings.TrimSpace(string(folder))
	}
	return &l.Conversation
}

func geminiHelpers(c *Conversation) []string {
	if !filepath.IsLocal(c.ID) {
		return nil
	}
	files, _ := Files(filepath.Join(filepath.Dir(c.File), c.ID)) // most have none
	return files
}
