package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"nexus/internal/text/lazy"
)

// chatGPTTree is a conversation's "mapping": each message that was ever sent, edited or generated again.
type chatGPTTree struct {
	nodes map[string]chatGPTNode
	// newest stands in for the node that was on show, where the export names none.
	newest     string
	newestTime time.Time
}

type chatGPTNode struct {
	parent    string
	entry     Entry
	isUnknown bool
}

// take reports whether the node looks like one of ChatGPT's.
func (t *chatGPTTree) take(id string, node object) bool {
	message := node["message"].Map()
	entry, isKnown := chatGPTEntry(message)
	entry.ID = id
	entry.Time = timeOf(message["create_time"])
	entry.Text = strings.Clone(entry.Text)
	t.nodes[id] = chatGPTNode{parent: strings.Clone(node["parent"].Str), entry: entry, isUnknown: !isKnown}
	if len(node["children"].Array()) == 0 && !entry.Time.Before(t.newestTime) {
		t.newest, t.newestTime = id, entry.Time
	}
	return node["children"].Exists() || message["author"].Exists()
}

// What is no part of the talk: reasoning, custom instructions and the output of tools.
var chatGPTUnsaid = []string{
	"thoughts", "reasoning_recap", "user_editable_context", "model_editable_context", "app_pairing_content",
	"execution_output", "computer_output", "tether_quote", "tether_browsing_display", "sonic_webpage", "system_error",
}

func chatGPTEntry(message object) (e Entry, isKnown bool) {
	role := message["author"].Get("role").Str
	if len(message) == 0 || role == "system" || role == "tool" {
		return e, true
	}
	content := message["content"].Map()
	kind := cmp.Or(content["content_type"].Str, "text")
	if slices.Contains(chatGPTUnsaid, kind) || message["metadata"].Get("is_visually_hidden_from_conversation").Bool() {
		return e, true
	}
	if role != "user" && role != "assistant" || !slices.Contains([]string{"text", "multimodal_text", "code"}, kind) {
		return e, false
	}
	e.IsAgents = role == "assistant"
	files := message["metadata"].Get("attachments").Array()
	parts := []string{content["text"].Str}
	for _, part := range content["parts"].Array() {
		parts = append(parts, cmp.Or(part.Str, part.Get("text").Str))
		if part.Get("content_type").Str == "image_asset_pointer" && len(files) == 0 {
			parts = append(parts, attached("image"))
		}
	}
	for _, file := range files {
		parts = append(parts, attached(file.Get("name").Str))
	}
	text := withoutWidgets(paragraphs(parts...))
	if tool := cmp.Or(message["recipient"].Str, "all"); e.IsAgents && tool != "all" {
		e.Call = newCall(tool, gjson.Result{Type: gjson.String, Str: text})
	} else {
		e.Text = text
	}
	return e, true
}

// widget is what the app draws as a citation or a card: its kind and its data, between private-use characters.
var widget = lazy.Regexp(" ?\ue200([^\ue201\ue202]*)\ue202?([^\ue201]*)\ue201|[\ue203-\ue206]|【[^】]*†[^】]*】")

// withoutWidgets keeps the name of a person, a place or a product, which is a word of its sentence.
func withoutWidgets(text string) string {
	if !strings.Contains(text, "\xee\x88") && !strings.Contains(text, "†") { // how those characters start
		return text
	}
	return widget.ReplaceAllStringFunc(text, func(found string) string {
		m := widget.FindStringSubmatch(found)
		if !strings.HasSuffix(m[1], "entity") {
			return ""
		}
		space, _, _ := strings.Cut(found, "\ue200")
		return space + gjson.Get(m[2], "1").Str
	})
}

func (t *chatGPTTree) conversation(fields object, skipped *Skipped) *Conversation {
	c := &Conversation{
		Origin: ChatGPT,
		ID:     cmp.Or(fields["conversation_id"].Str, fields["id"].Str),
		Title:  fields["title"].Str,
		Began:  timeOf(fields["create_time"]),
	}
	id := fields["current_node"].Str
	if _, isThere := t.nodes[id]; !isThere {
		id = t.newest
	}
	for node, isThere := t.nodes[id]; isThere; node, isThere = t.nodes[id] {
		delete(t.nodes, id) // so that a loop ends
		c.add(node.entry)
		if node.isUnknown {
			skipped.Turns++
		}
		id = node.parent
	}
	slices.Reverse(c.Entries)
	return c
}
