package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// FailureOpening starts a refusal of Nexus's for a host that must not be told of an error as one.
const FailureOpening = "This call failed."

// hermesSession is the reading of one. A compaction keeps the old rows, and adds a summary between copies of
// the first and the last of them, some with a new time.
type hermesSession struct {
	Conversation
	skipped *Skipped
	begun   calls
	// byTime has the places of the entries, by their millisecond.
	byTime map[int64][]int
	// copied is the entry that the last row was a copy of, while rows are copies, and otherwise notCopying.
	copied int
	// archived counts the entries whose rows a compaction has put aside.
	archived    int
	wasArchived bool
}

const notCopying = -2

func readHermes(in snapshot, session row, skipped *Skipped) (*Conversation, error) {
	s := &hermesSession{skipped: skipped, begun: calls{}, byTime: map[int64][]int{}, copied: notCopying}
	s.Conversation = Conversation{
		Origin:   Hermes,
		ID:       session["id"],
		Title:    session["title"],
		Folder:   session["cwd"],
		Began:    session.time("started_at"),
		IsHelper: session["source"] == "subagent",
	}
	if err := in.each(s.take, "SELECT * FROM messages WHERE session_id = ? ORDER BY id", s.ID); err != nil {
		return nil, err
	}
	return &s.Conversation, s.readTotals(in, session)
}

func (s *hermesSession) take(message row) {
	isArchived := message["active"] == "0"
	if wasUndone := isArchived && message["compacted"] != "1"; wasUndone {
		return
	}
	if s.wasArchived && !isArchived {
		s.startCopying()
	}
	s.wasArchived = isArchived
	switch message["role"] {
	case "user", "assistant":
		s.takeMessage(message)
	case "tool":
		s.takeAnswer(message)
	case "system", "session_meta":
	default:
		s.skipped.Turns++
	}
	if isArchived {
		s.archived = len(s.Entries)
	}
}

func (s *hermesSession) startCopying() { s.copied = max(s.copied, -1) }

func (s *hermesSession) takeMessage(message row) {
	e := Entry{ID: message["id"], Time: message.time("timestamp"), IsAgents: message["role"] == "assistant"}
	text, hasSummary := withoutSummary(hermesText(message["content"]))
	if hasSummary {
		s.startCopying()
	}
	if !e.IsAgents {
		text = typed(withoutPreamble(text))
	}
	words := e
	words.Text = strings.TrimSpace(text)
	s.addUnlessCopy(words)
	for _, call := range gjson.Parse(message["tool_calls"]).Array() {
		id := call.Get("id").Str
		e.ID = message["id"] + "/" + id
		e.Call = newCall(call.Get("function.name").Str, call.Get("function.arguments"))
		if s.addUnlessCopy(e) {
			s.begun[id] = e.Call
		}
	}
}

// addUnlessCopy takes for a copy what repeats an archived entry at its very time, or follows a copy in their order.
func (s *hermesSession) addUnlessCopy(e Entry) (isNew bool) {
	if e.Text == "" && e.Call == nil {
		return false
	}
	saysTheSame := func(old Entry) bool {
		return old.IsAgents == e.IsAgents && old.Text == e.Text && callID(old) == callID(e)
	}
	archive := s.Entries[:s.archived]
	for _, place := range s.byTime[e.Time.UnixMilli()] {
		if place < len(archive) && saysTheSame(archive[place]) {
			s.copied = place
			return false
		}
	}
	if s.copied != notCopying {
		if later := slices.IndexFunc(archive[s.copied+1:], saysTheSame); later >= 0 {
			s.copied += 1 + later
			return false
		}
	}
	s.copied = notCopying
	s.byTime[e.Time.UnixMilli()] = append(s.byTime[e.Time.UnixMilli()], len(s.Entries))
	s.add(e)
	return true
}

// callID tells the copy of a call, whose arguments may have been cut. It is empty for words.
func callID(e Entry) string {
	_, id, _ := strings.Cut(e.ID, "/")
	return id
}

// takeAnswer takes the first for each call, since a copy's is cut down.
func (s *hermesSession) takeAnswer(message row) {
	id, answer := message["tool_call_id"], message["content"]
	wasRefused := strings.Contains(answer[:min(len(answer), 500)], FailureOpening)
	hasFailed := wasRefused || gjson.Get(answer, "error").Str != ""
	s.begun[id].finish(gjson.Result{Type: gjson.String, Str: answer}, hasFailed)
	delete(s.begun, id)
}

// hermesText reads a text, or a list of texts and pictures.
func hermesText(content string) string {
	list, isList := strings.CutPrefix(content, "\x00json:")
	if !isList {
		return content
	}
	var parts []string
	for _, part := range gjson.Parse(list).Array() {
		parts = append(parts, cmp.Or(part.Str, part.Get("text").Str, attached("image")))
	}
	return paragraphs(parts...)
}

// withoutSummary takes a compaction's summary out of a message, which may have words of its own before or after it.
func withoutSummary(text string) (rest string, hadOne bool) {
	if merged, isMerged := strings.CutPrefix(text, "[PRIOR CONTEXT — "); isMerged {
		_, merged, _ = strings.Cut(merged, "]")
		rest, _, _ = strings.Cut(merged, "[END OF PRIOR CONTEXT — ")
		return rest, true
	}
	if !strings.HasPrefix(text, "[CONTEXT COMPACTION") && !strings.HasPrefix(text, "[CONTEXT SUMMARY]") {
		return text, false
	}
	_, rest, _ = strings.Cut(text, "not the summary above ---")
	return rest, true
}

// withoutPreamble drops what Hermes puts before a scheduled job's prompt, or one after an interruption.
func withoutPreamble(text string) string {
	if strings.HasPrefix(text, "[IMPORTANT: You are running as") || strings.HasPrefix(text, "[System note: ") {
		_, text, _ = strings.Cut(text, "]\n\n")
	}
	return text
}

// readTotals takes the running totals of each model, or those of the session from a release that kept no others.
func (s *hermesSession) readTotals(in snapshot, session row) error {
	totals := []row{session}
	hasModels, err := in.hasColumn("session_model_usage", "session_id")
	if hasModels {
		totals, err = in.all("SELECT * FROM session_model_usage WHERE session_id = ?", s.ID)
	}
	for _, total := range totals {
		id := []string{s.ID, total["model"], total["task"]}
		id = append(id, total["billing_provider"], total["billing_base_url"], total["billing_mode"])
		s.spend(Spending{
			ID:      strings.Join(id, " "),
			Time:    cmp.Or(total.time("last_seen"), s.LastTime()),
			Model:   total["model"],
			IsTotal: true,
			Amount: Amount{
				Input:      total.count("input_tokens"),
				Output:     total.count("output_tokens"),
				Cached:     total.count("cache_read_tokens"),
				CacheWrite: total.count("cache_write_tokens"),
				Cost:       cmp.Or(total.number("actual_cost_usd"), total.number("estimated_cost_usd")),
			},
		})
	}
	return err
}
