package transcript

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// openCodeUnsaid are the kinds of part that hold nothing that was said.
var openCodeUnsaid = strings.Fields("reasoning step-start step-finish snapshot patch agent retry compaction subtask")

func readOpenCode(in snapshot, session row, skipped *Skipped) (*Conversation, error) {
	c := &Conversation{
		Origin:   OpenCode,
		ID:       session["id"],
		Folder:   session["directory"],
		Began:    session.time("time_created"),
		IsHelper: session["parent_id"] != "",
	}
	if !strings.HasPrefix(session["title"], "New session - ") {
		c.Title = session["title"]
	}
	messages, err := in.all("SELECT * FROM message WHERE session_id = ? ORDER BY time_created, id", c.ID)
	undoneFrom := gjson.Get(session["revert"], "messageID").Str
	isUndone := false
	for i, message := range messages {
		m := openCodeMessage{Conversation: c, skipped: skipped, data: gjson.Parse(message["data"]).Map()}
		m.entry = Entry{ID: message["id"], Time: message.time("time_created")}
		m.entry.IsAgents = m.data["role"].Str == "assistant"
		m.isLast = i == len(messages)-1
		m.spendOnIt()
		isUndone = isUndone || message["id"] == undoneFrom
		if !isUndone {
			err = cmp.Or(err, m.read(in))
		}
	}
	return c, err
}

type openCodeMessage struct {
	*Conversation
	skipped *Skipped
	data    object
	entry   Entry
	isLast  bool
	// prompt gathers the parts of a user's message.
	prompt []string
}

func (m *openCodeMessage) spendOnIt() {
	tokens := m.data["tokens"].Map()
	m.spend(Spending{
		ID:    m.entry.ID,
		Time:  m.entry.Time,
		Model: m.data["modelID"].Str,
		Amount: Amount{
			Input:      tokens["input"].Int(),
			Output:     tokens["output"].Int() + tokens["reasoning"].Int(),
			Cached:     tokens["cache"].Get("read").Int(),
			CacheWrite: tokens["cache"].Get("write").Int(),
			Cost:       m.data["cost"].Float(),
		},
	})
}

func (m *openCodeMessage) read(in snapshot) error {
	if isCompaction := m.data["summary"].Type == gjson.True; isCompaction {
		return nil
	}
	if !m.entry.IsAgents && m.data["role"].Str != "user" {
		m.skipped.Turns++
		return nil
	}
	err := in.each(m.takePart, "SELECT id, data FROM part WHERE message_id = ? ORDER BY id", m.entry.ID)
	m.entry.Text = paragraphs(m.prompt...)
	m.add(m.entry)
	return err
}

func (m *openCodeMessage) takePart(r row) {
	part := gjson.Parse(r["data"]).Map()
	e := m.entry
	e.ID = r["id"]
	isStillComing := m.isLast && part["time"].Get("start").Exists() && !part["time"].Get("end").Exists()
	switch kind := part["type"].Str; {
	case !json.Valid([]byte(r["data"])):
		m.skipped.Lines++
	case slices.Contains(openCodeUnsaid, kind), part["synthetic"].Bool(), part["ignored"].Bool(), isStillComing:
	case kind == "text" && e.IsAgents:
		e.Text = part["text"].Str
	case kind == "text":
		m.prompt = append(m.prompt, typed(part["text"].Str))
	case kind == "file":
		m.prompt = append(m.prompt, attached(cmp.Or(part["filename"].Str, "file")))
	case kind == "tool":
		state := part["state"].Map()
		e.Call = newCall(part["tool"].Str, state["input"])
		e.Call.finish(state["output"], state["status"].Str == "error")
	default:
		m.skipped.Turns++
	}
	m.add(e)
}
