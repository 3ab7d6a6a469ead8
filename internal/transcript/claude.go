package transcript

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"nexus/internal/text/lazy"
)

// claudeTree is the "chat_messages" of a conversation from claude.ai. Older exports name no parents.
type claudeTree struct {
	tree
	messages []claudeMessage
}

type claudeMessage struct {
	entries []Entry
	unknown int
}

const claudeRoot = "00000000-0000-4000-8000-000000000000"

func (t *claudeTree) take(value gjson.Result) {
	message := value.Map()
	t.name(claudeRoot, root)
	t.add(message["uuid"].Str, message["parent_message_uuid"].Str)
	t.messages = append(t.messages, readClaudeMessage(message))
}

func readClaudeMessage(message object) claudeMessage {
	sender := message["sender"].Str
	if sender != "human" && sender != "assistant" {
		return claudeMessage{unknown: 1}
	}
	content := message["content"]
	if len(content.Array()) == 0 { // otherwise the text repeats it, with the reasoning
		content = message["text"]
	}
	e := Entry{ID: message["uuid"].Str, Time: timeOf(message["created_at"]), IsAgents: sender == "assistant"}
	var c Conversation
	if e.IsAgents {
		unknown := c.addAnthropicReply(e, content, calls{})
		return claudeMessage{c.Entries, unknown}
	}
	parts, unknown := anthropicPrompt(content, calls{})
	e.Text = paragraphs(append(parts, claudeFiles(message)...)...)
	c.add(e)
	return claudeMessage{c.Entries, unknown}
}

// claudeFiles has the whole of a long text that was pasted, which the app turns into an attachment.
func claudeFiles(message object) (parts []string) {
	named := map[string]bool{"": true}
	for _, file := range append(message["attachments"].Array(), message["files"].Array()...) {
		name := file.Get("file_name").Str
		switch {
		case name == "" || strings.HasPrefix(name, "paste") && strings.HasSuffix(name, ".txt"):
			parts = append(parts, file.Get("extracted_content").Str)
		case !named[name]:
			parts = append(parts, attached(name))
		}
		named[name] = true
	}
	return parts
}

func (t *claudeTree) conversation(fields object, skipped *Skipped) *Conversation {
	c := &Conversation{
		Origin: Claude,
		ID:     fields["uuid"].Str,
		Title:  fields["name"].Str,
		Began:  timeOf(fields["created_at"]),
	}
	leaf, isNamed := t.places[fields["current_leaf_message_uuid"].Str]
	if !isNamed {
		leaf = len(t.messages) - 1
	}
	for place, isKept := range t.branch(leaf) {
		if isKept {
			c.Entries = append(c.Entries, t.messages[place].entries...)
			skipped.Turns += t.messages[place].unknown
		}
	}
	return c
}

// The rest is for the blocks of Anthropic's messages, which Claude Code's have too. One text counts as a block.

// addAnthropicReply adds an entry like e for each block, and counts those of an unknown kind.
func (c *Conversation) addAnthropicReply(e Entry, content gjson.Result, begun calls) (unknown int) {
	for i, value := range content.Array() {
		block := value.Map()
		part := e
		if e.ID != "" {
			part.ID = fmt.Sprint(e.ID, "/", i)
		}
		switch kind := cmp.Or(block["type"].Str, "text"); {
		case kind == "text", kind == "voice_note":
			part.Text = withoutElements(cmp.Or(value.Str, block["text"].Str), "antThinking")
		case strings.HasSuffix(kind, "tool_use"):
			part.Call = begun.begin(block["id"].Str, block["name"].Str, block["input"])
		case strings.HasSuffix(kind, "tool_result"), strings.HasSuffix(kind, "thinking"), kind == "token_budget":
		default:
			unknown++
		}
		c.add(part)
	}
	return unknown
}

var choice = lazy.Regexp(`"="(.*?)"(?:,|\.|$)`)

// chosenIn returns the user's own words, which come back from a question as its tool's output: "QUESTION"="ANSWER".
func chosenIn(output string) (answers []string) {
	for _, m := range choice.FindAllStringSubmatch(output, -1) {
		answers = append(answers, m[1])
	}
	return answers
}

// anthropicPrompt returns the parts of a user's message, and gives the tools' answers in it to their calls.
func anthropicPrompt(content gjson.Result, begun calls) (parts []string, unknown int) {
	for _, value := range content.Array() {
		block := value.Map()
		switch kind := cmp.Or(block["type"].Str, "text"); kind {
		case "text", "voice_note":
			parts = append(parts, cmp.Or(value.Str, block["text"].Str))
		case "image", "document":
			parts = append(parts, attached(kind))
		case "tool_result":
			call := begun[block["tool_use_id"].Str]
			call.finish(block["content"], block["is_error"].Bool())
			if call != nil && call.Tool == "AskUserQuestion" && !call.HasFailed {
				parts = append(parts, chosenIn(block["content"].Str)...)
			}
		default:
			unknown++
		}
	}
	return parts, unknown
}
