package transcript

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// codexLog is a rollout of Codex. It tells most things twice: as completed items, and in the form of older releases.
// The messages that went to the model are of no use, since the user's have AGENTS.md among them.
type codexLog struct {
	Conversation
	// older has the entries and the tokens in the older form. They count up to the first in today's, since a
	// session may be resumed after an upgrade.
	older Conversation
	begun calls
	model string
	// ownFrom is the first line that a helper did not inherit, and ancestor the session that a fork started from.
	ownFrom  int64
	ancestor string
	// hasItems is set once a message came as an item.
	hasItems bool
}

func newCodexLog() *codexLog {
	return &codexLog{Conversation: Conversation{Origin: Codex}, begun: calls{}}
}

func isOfCodex(line object) bool {
	kinds := []string{"session_meta", "event_msg", "response_item", "turn_context"}
	return slices.Contains(kinds, line["type"].Str) && line["payload"].Exists()
}

func (l *codexLog) take(line object) (isKnown bool) {
	payload := line["payload"].Map()
	at := timeOf(line["timestamp"])
	if line["ordinal"].Int() < l.ownFrom {
		return true
	}
	switch line["type"].Str {
	case "session_meta":
		l.takeSession(payload, at)
	case "turn_context":
		l.model = payload["model"].Str
	case "token_usage_record":
		id := cmp.Or(payload["thread_id"].Str, l.ID) + " " + cmp.Or(payload["response_id"].Str, line["timestamp"].Str)
		model := cmp.Or(payload["model"].Str, l.model)
		l.takeTokens(Spending{ID: id, Time: at, Model: model, Amount: codexAmount(payload["usage"])})
	case "event_msg":
		return l.takeEvent(payload, at)
	case "response_item":
		l.takeOlderCall(payload, at)
	case "compacted", "world_state", "inter_agent_communication_metadata":
	default:
		return false
	}
	return true
}

func (l *codexLog) takeSession(payload object, at time.Time) {
	l.ancestor = strings.Clone(payload["id"].Str)
	if l.ID != "" {
		return
	}
	l.ID = l.ancestor
	l.Began = cmp.Or(timeOf(payload["timestamp"]), at)
	l.Folder = strings.Clone(payload["cwd"].Str)
	l.IsHelper = payload["parent_thread_id"].Str != "" || payload["source"].Get("subagent").Exists()
	l.ownFrom = payload["subagent_history_start_ordinal"].Int()
}

func (l *codexLog) takeTokens(s Spending) {
	if len(l.Spent) == 0 {
		l.Spent = slices.DeleteFunc(slices.Clone(l.older.Spent), func(old Spending) bool {
			return old.Amount == s.Amount && s.Time.Sub(old.Time) < time.Minute
		})
	}
	l.spend(s)
}

// takeOlderEntries comes before the first message that is an item, which may just have been told in the older form.
func (l *codexLog) takeOlderEntries(first Entry) {
	older := l.older.Entries
	if last := len(older) - 1; last >= 0 && older[last].Text == strings.TrimSpace(first.Text) {
		older = older[:last]
	}
	if slices.ContainsFunc(older, func(e Entry) bool { return !e.IsAgents }) {
		l.Entries = slices.Clone(older)
	}
	l.hasItems = true
}

// codexAmount takes the cached tokens out of the input, which has them.
func codexAmount(value gjson.Result) Amount {
	usage := value.Map()
	a := Amount{
		Output:     usage["output_tokens"].Int(),
		Cached:     usage["cached_input_tokens"].Int(),
		CacheWrite: usage["cache_write_input_tokens"].Int(),
	}
	a.Input = usage["input_tokens"].Int() - a.Cached - a.CacheWrite
	return a
}

func (l *codexLog) takeEvent(payload object, at time.Time) (isKnown bool) {
	switch payload["type"].Str {
	case "item_completed":
		return l.takeItem(payload["item"].Map(), at)
	case "user_message":
		l.older.add(Entry{Time: at, Text: typed(payload["message"].Str)})
	case "agent_message":
		l.older.add(Entry{Time: at, IsAgents: true, Text: payload["message"].Str})
	case "token_count": // which repeats, with the same total
		info := payload["info"].Map()
		id := fmt.Sprint(l.ancestor, " ", info["total_token_usage"].Get("total_tokens").Int())
		l.older.spend(Spending{ID: id, Time: at, Model: l.model, Amount: codexAmount(info["last_token_usage"])})
	case "thread_rolled_back":
		l.rollBack(payload["num_turns"].Int())
		l.older.rollBack(payload["num_turns"].Int())
	case "thread_name_updated":
		l.Title = payload["thread_name"].Str
	}
	return true
}

// rollBack drops the user's last few prompts, with what followed them.
func (c *Conversation) rollBack(prompts int64) {
	for prompts > 0 && len(c.Entries) > 0 {
		last := len(c.Entries) - 1
		if !c.Entries[last].IsAgents {
			prompts--
		}
		c.Entries = c.Entries[:last]
	}
}

func (l *codexLog) takeItem(item object, at time.Time) (isKnown bool) {
	e := Entry{ID: item["id"].Str, Time: at, IsAgents: true}
	status := cmp.Or(item["status"].Str, "completed")
	switch kind := item["type"].Str; kind {
	case "UserMessage", "AgentMessage":
		e.IsAgents = kind == "AgentMessage"
		e.Text = codexText(item["content"], e.IsAgents)
		if !l.hasItems {
			l.takeOlderEntries(e)
		}
	case "Plan":
		e.Text = item["text"].Str
	case "CommandExecution":
		e.Call = newCall("shell", gjson.Parse(`{"command":`+item["command"].Raw+"}"))
	case "FileChange":
		files := slices.Sorted(maps.Keys(item["changes"].Map()))
		e.Call = &Call{Tool: "apply_patch", Subject: strings.Join(files, ", ")}
		for _, file := range files {
			e.Call.addFiles(file, "")
		}
	case "McpToolCall":
		e.Call = newCall(item["server"].Str+"_"+item["tool"].Str, item["arguments"])
	case "DynamicToolCall", "CollabAgentToolCall":
		e.Call = newCall(item["tool"].Str, item["arguments"])
	case "WebSearch", "ImageView", "ImageGeneration":
		e.Call = &Call{Tool: strings.Clone(kind), Subject: firstLine(firstOf(item, subjectKeys))}
	case "SubAgentActivity":
		l.helpers = append(l.helpers, strings.Clone(item["agent_thread_id"].Str))
	case "Reasoning", "HookPrompt", "ContextCompaction", "EnteredReviewMode", "ExitedReviewMode":
	default:
		return false
	}
	e.Call.finish(item["aggregated_output"], status != "completed" || item["result"].Get("isError").Bool())
	l.add(e)
	return true
}

func codexText(content gjson.Result, isAgents bool) string {
	var parts []string
	for _, part := range content.Array() {
		switch text := part.Get("text").Str; {
		case strings.HasSuffix(part.Get("type").Str, "image"):
			parts = append(parts, attached("image"))
		case isAgents:
			parts = append(parts, text)
		default:
			parts = append(parts, typed(text))
		}
	}
	return paragraphs(parts...)
}

func (l *codexLog) takeOlderCall(payload object, at time.Time) {
	id := payload["call_id"].Str
	e := Entry{ID: id, Time: at, IsAgents: true}
	switch payload["type"].Str {
	case "function_call":
		e.Call = l.begun.begin(id, payload["name"].Str, payload["arguments"])
	case "custom_tool_call":
		e.Call = l.begun.begin(id, payload["name"].Str, payload["input"])
	case "function_call_output", "custom_tool_call_output":
		l.begun[id].finish(payload["output"], false)
	}
	l.older.add(e)
}

func (l *codexLog) finish(string) *Conversation {
	if !l.hasItems && len(l.older.Entries) > len(l.Entries) {
		l.Entries = l.older.Entries
	}
	if len(l.Spent) == 0 {
		l.Spent = l.older.Spent
	}
	return &l.Conversation
}

// codexHelpers looks in the folders of all days, since a helper may start after midnight.
func codexHelpers(c *Conversation) (files []string) {
	sessions := filepath.Join(filepath.Dir(c.File), "..", "..", "..")
	slices.Sort(c.helpers)
	for _, id := range slices.Compact(c.helpers) {
		found, _ := fs.Glob(os.DirFS(sessions), "*/*/*/rollout-*-"+id+".jsonl") // an id that is no pattern has none
		for _, file := range found {
			files = append(files, filepath.Join(sessions, file))
		}
	}
	return files
}
