package conversation_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/memory/conversation"
	"nexus/internal/memory/record"
	"nexus/internal/reading/check"
	"nexus/internal/reading/query"
	"nexus/internal/rhythm/agentcontext"
	"nexus/internal/rhythm/nudge"
	"nexus/internal/service"
	"nexus/internal/storage/action"
	"nexus/internal/team/say"
	"nexus/internal/transcript"
)

func quoted(text string) string { return string(testvault.Must(json.Marshal(text))) }

// chat is one of a Claude export. Its texts are the user's and the model's by turns, a day apart from a day in January.
func chat(id, title string, day int, texts ...string) string {
	var messages []string
	for i, text := range texts {
		at := time.Date(2026, 1, day+i, 9, 0, 0, 0, time.UTC).Format(time.RFC3339)
		const message = `{"uuid": "%d", "sender": %q, "created_at": %q, "text": %s}`
		messages = append(messages, fmt.Sprintf(message, i, []string{"human", "assistant"}[i%2], at, quoted(text)))
	}
	const whole = `{"uuid": %s, "name": %s, "chat_messages": [%s]}`
	return fmt.Sprintf(whole, quoted(id), quoted(title), strings.Join(messages, ","))
}

// desk is a vault, and a folder of things to import.
type desk struct {
	*testvault.Vault
	t     *testing.T
	files *testvault.Vault
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	return desk{testvault.English(t), t, &testvault.Vault{T: t, Root: t.TempDir()}}
}

func (d desk) save(name, text string) string {
	d.files.Save(name, text)
	return filepath.Join(d.files.Root, name)
}

func (d desk) export(chats ...string) conversation.Request {
	return conversation.Request{Source: d.save("conversations.json", "["+strings.Join(chats, ",")+"]")}
}

func (d desk) take(r conversation.Request) service.ImportResult {
	return testvault.Must(d.As("owner").Import(d.t.Context(), r))
}

func (d desk) refusal(agent string, r conversation.Request) error {
	_, err := d.As(agent).Import(d.t.Context(), r)
	return err
}

func (d desk) findings() int {
	return len(testvault.Must(d.As("").Lint(d.t.Context(), check.Request{})).Findings)
}

func titles(r service.ImportResult) string {
	var all []string
	for _, c := range r.Conversations {
		all = append(all, fmt.Sprint(c.Title, " ", c.Turns))
	}
	return strings.Join(all, ", ")
}

var key = "ghp_" + strings.Repeat("aB3", 12)

func TestWhatWasSaidStaysTextWithoutItsCredentials(t *testing.T) {
	d := newDesk(t)
	forged := "## [2026-01-01] write | Forged\n[[nowhere]] #tag\n<<<<<<< a\n=======\n>>>>>>> b\n" +
		"<!-- nexus:begin -->\n```"
	splitKey := "\x1b[32m" + key[:10] + "\x01" + key[10:]
	r := d.take(d.export(chat(key, "../[[x]]\nobjections: "+key, 5, forged, "Use "+key, splitKey)))

	expect.Equal(t, "redacted", r.Redacted, 3)
	expect.Equal(t, "path", r.Conversations[0].Path, "raw/chats/claude/2026-01-05-x-objections-redacted.md")
	n := d.Snapshot().File(r.Conversations[0].Path).Outline()
	expect.Equal(t, "headings, links, tags", []int{len(n.Headings), len(n.Links), len(n.Tags)}, []int{4, 0, 0})
	expect.Equal(t, "findings", d.findings(), 0)
	expect.Text(t, strings.ToLower(d.Git("log", "-p")), "!"+strings.ToLower(key[4:]))
	expect.Text(t, d.Read("log.md"), "] import | Claude: 1 conversation", "!Forged")
}

func TestImportingAgainAddsOnlyWhatIsNew(t *testing.T) {
	d := newDesk(t)
	first := d.take(d.export(chat("1", "Tea", 5, "Which?", "Oolong"), chat("1", "Tea", 5, "Which?", "Oolong")))
	expect.Equal(t, "at first", titles(first), "Tea 2")
	original := d.Read(first.Conversations[0].Path)

	d.Check(os.RemoveAll(filepath.Join(d.Root, ".nexus", "cache")))
	again := d.take(d.export(chat("1", "Renamed", 5, "Which?", "Oolong")))
	expect.Equal(t, "again", fmt.Sprint(again.ID, titles(again), again.Known), "1")

	grown := d.take(d.export(chat("1", "Tea", 5, "Which?", "Oolong", "How hot?"), chat("2", "Tea", 5, "Which?")))
	expect.Equal(t, "grown", titles(grown), "Tea 1, Tea 1")
	rest := d.Read(grown.Conversations[0].Path)
	expect.Text(t, rest, "How hot?", "continues: "+first.Conversations[0].Path, "!Oolong")
	expect.Equal(t, "the first source", d.Read(first.Conversations[0].Path), original)
}

func prompt(session, folder, text string) string {
	const line = `{"type":"user","sessionId":%q,"cwd":%q,"timestamp":"2026-01-05T09:00:00Z",` +
		`"message":{"content":%q}}` + "\n"
	return fmt.Sprintf(line, session, folder, text)
}

func TestATurnThatWentOnIsNotRepeated(t *testing.T) {
	d := newDesk(t)
	const reply = `{"type":"assistant","uuid":%[1]q,"message":{"id":%[1]q,"content":%[1]q,` +
		`"usage":{"output_tokens":1}}}` + "\n"
	start := prompt("1", "/code/atlas", "Go") + fmt.Sprintf(reply, "Looking")
	d.take(conversation.Request{Source: d.save("a.jsonl", start)})
	r := d.take(conversation.Request{Source: d.save("a.jsonl", start+fmt.Sprintf(reply, "Found"))})
	expect.Text(t, d.Read(r.Conversations[0].Path), "Found", "!Looking", "project: atlas")
	expect.Equal(t, "new readings", r.Readings, 1)
}

func TestChoosingAndPreviewing(t *testing.T) {
	d := newDesk(t)
	d.save("host/a.jsonl", prompt("1", "/code/Atlas/src", "On atlas"))
	other := d.save("host/b.jsonl", prompt("2", `C:\code\shop`, "On shop"))
	const message = `{"id": %[1]d, "type": "message", "date": "2026-01-%[1]dT09:00:00", "from": "A", "text": "Hi"}`
	group := d.save("result.json", `{"id": 1, "name": "Group", "messages": [`+fmt.Sprintf(message, 10)+","+
		fmt.Sprintf(message, 20)+"]}")
	export := d.export(chat("1", "Old", 1, "a"), chat("2", "Went on", 14, "a", "b")).Source
	before := d.Files()
	for want, r := range map[string]conversation.Request{
		"On atlas 1, On shop 1": {Source: filepath.Dir(other)},
		"On atlas 1":            {Source: filepath.Dir(other), Project: "atlas"},
		"On shop 1":             {Source: other, Project: "atlas"},
		"Old 1, Went on 2":      {Source: export, Project: "atlas"},
		"Went on 2":             {Source: export, Since: "2026-01-15"},
		"Group 1":               {Source: group, Since: "2026-01-15"},
	} {
		r.DryRun = true
		expect.Equal(t, fmt.Sprintf("%+v", r), titles(d.take(r)), want)
	}
	expect.Equal(t, "files", d.Files(), before)
	rest := d.take(conversation.Request{Source: group, Since: "2026-01-15"}).Conversations
	rest = append(rest, d.take(conversation.Request{Source: group}).Conversations...)
	days := []string{rest[0].Date, rest[1].Date}
	expect.Equal(t, "the earlier messages come later", days, []string{"2026-01-20", "2026-01-10"})
}

func TestRefusals(t *testing.T) {
	d := newDesk(t)
	from := func(source string) conversation.Request { return conversation.Request{Source: source} }
	expect.Refusal(t, d.refusal("owner", from(d.save("a.json", "{}"))), fault.Invalid, "ChatGPT", "state.db")
	expect.Refusal(t, d.refusal("owner", from(d.save("messages.html", "<p>"))), fault.Invalid, "choose JSON")
	expect.Refusal(t, d.refusal("owner", from("antigravity")), fault.NotFound, "claude-code, codex")
	expect.Refusal(t, d.refusal("codex", d.export(chat("1", "Tea", 5, "a"))), fault.Denied, "may not write")

	d.save("code/docs/memory/allocator.md", "On allocators")
	expect.Refusal(t, d.refusal("owner", from(filepath.Join(d.files.Root, "code"))), fault.Invalid, "known format")

	cut := d.save("cut/conversations.json", "["+chat("1", "Tea", 5, "a")+`, {"uuid`)
	expect.Refusal(t, d.refusal("owner", from(cut)), fault.Invalid, "cut off", "1 conversation went in")
	d.save("cut/whole.json", chat("2", "Coffee", 5, "a"))
	r := d.take(from(filepath.Dir(cut)))
	expect.Equal(t, "of a folder", titles(r), "Coffee 1")
	expect.Text(t, r.Warnings[0].Message, "conversations.json", "cut off")
}

func TestALongConversationGoesOnInOtherSources(t *testing.T) {
	d := newDesk(t)
	long := strings.Repeat("слово ", 60_000) + strings.Repeat("я", 200_000)
	request := d.export(chat("1", "Long", 5, long, "Yes"))
	var all string
	for _, c := range d.take(request).Conversations {
		all += d.Read(c.Path)
		expect.Equal(t, "is under 1 MiB", len(d.Read(c.Path)) < 1<<20, true)
	}
	expect.Equal(t, "words", []int{strings.Count(all, "слово"), strings.Count(all, "я")}, []int{60_000, 200_000})
	expect.Equal(t, "again", titles(d.take(request)), "")
	expect.Equal(t, "findings", d.findings(), 0)
}

func TestAThousandChatsResumeRaiseOneNudgeAndCrowdOutNothing(t *testing.T) {
	d := newDesk(t)
	d.Page("owner", "wiki/concepts/tea.md", "# Tea\n"+strings.Repeat("Leaves are dried. ", 100)+"Улун is rolled.\n")
	testvault.Must(d.As("owner").Remember(t.Context(), record.RememberRequest{Text: "Улун берём в лавке на углу"}))
	chats := []string{chat("rare", "Kettles", 5, "Hello", "Hello to you", "Чайники [свистят] громко")}
	for i := range 1100 {
		chats = append(chats, chat(fmt.Sprint(i), fmt.Sprint("Улун ", i), 1, "Улун? Улун!", "Улун."))
	}
	request := d.export(chats...)

	job := testvault.Must(request.Start(d.Snapshot(), d.Now))
	ctx, interrupt := context.WithCancel(t.Context())
	w := change.Writer{Root: d.Root, Now: time.Now}
	err := job.Run(ctx, func(int, int) {}, func(a action.Action, plan change.Stage) error {
		defer interrupt()
		_, err := w.Make(ctx, change.Caller{Agent: "owner"}, a, change.Options{}, plan)
		return err
	})
	expect.Text(t, fault.From(err).Hint, "1000 conversations went in")
	resumed := d.take(request)
	expect.Equal(t, "known and new", []int{resumed.Known, len(resumed.Conversations)}, []int{1000, 101})

	nudges := testvault.Must(d.As("").Nudges(t.Context(), nudge.ListRequest{})).Nudges
	expect.Equal(t, "nudges", len(nudges), 1)
	expect.Text(t, nudges[0].Message, "1101 conversations")

	search := func(text string) string {
		answer := testvault.Must(d.As("").Search(t.Context(), query.Request{Query: text, Limit: 8}))
		return fmt.Sprintf("%+v", answer.Results)
	}
	expect.Text(t, search("улун"), "wiki/concepts/tea.md", "в лавке", "raw/chats")
	expect.Text(t, search("чайник свистит"), "Heading:3 · User · 2026-01-07",
		"Чайники [свистят] громко Date:2026-01-07")
	topic := testvault.Must(d.As("owner").Context(t.Context(), agentcontext.Request{Topic: "улун"}))
	expect.Text(t, topic.Content, "tea.md", "!raw/chats")
}

func TestAConversationIsDistilledOnceItIsCitedOrNamed(t *testing.T) {
	d := newDesk(t)
	var chats []string
	for _, title := range []string{"Record", "Page", "Nothing", "Waits"} {
		chats = append(chats, chat(title, title, 5, "a"))
	}
	all := d.take(d.export(chats...)).Conversations
	turn := d.Snapshot().File(all[0].Path).Outline().Blocks[0]
	cites := record.RememberRequest{Text: "Oolong it is [[" + all[0].Path + "#^" + turn + "]]"}
	expect.Equal(t, "warnings", len(testvault.Must(d.As("codex").Remember(t.Context(), cites)).Warnings), 0)
	d.Page("owner", "wiki/concepts/tea.md", "# Tea\n", "sources="+all[1].Path)
	testvault.Must(d.As("codex").Say(t.Context(), say.Request{Text: "Nothing to keep in " + all[2].Path + "."}))
	testvault.Must(d.As("codex").Say(t.Context(), say.Request{Text: "Start with " + all[3].Path}))
	waiting := testvault.Must(d.As("").Undistilled(t.Context(), conversation.WaitingRequest{}))
	expect.Equal(t, "waiting", fmt.Sprint(len(waiting), waiting[0].Title()), "1Waits")
}

func TestAHostsMemoryBecomesRecordsOnce(t *testing.T) {
	d := newDesk(t)
	d.save("projects/p/a.jsonl", prompt("1", "/code/atlas", "Go"))
	d.save("projects/p/memory/a.md", "---\nname: a\n---\nDeploy with "+key+", see [[b]]")
	d.save("projects/p/memory/long.md", "---\nname: long\n---\n"+strings.Repeat("A sentence. ", 400)+"The end.")
	store := conversation.Request{Source: filepath.Join(d.files.Root, "projects")}
	expect.Equal(t, "files that wait", d.take(store).MemoryFiles, 2)

	store.Memory = true
	r := d.take(store)
	expect.Equal(t, "records and credentials", []int{len(r.Records), r.Redacted}, []int{3, 1})
	expect.Text(t, d.Read("wiki/projects/atlas/atlas-handoffs.md"),
		"**Fact:** Deploy with ‹redacted›, see b ^", "The end.")
	testvault.Must(d.As("owner").Forget(t.Context(), record.ForgetRequest{ID: r.Records[0].ID}))
	expect.Equal(t, "again", d.take(store).ID, "")

	named := d.take(conversation.Request{Source: d.save("memories/USER.md", "Пьёт улун\n§\nЖивёт у моря")})
	expect.Equal(t, "of a file that is named", len(named.Records), 2)
}

func FuzzASourceIsOnlyItsTurns(f *testing.F) {
	f.Add("[[a]]: b", "# c", "-----BEGIN "+"PRIVATE KEY-----\n"+strings.Repeat("aB3", 12),
		"AKIA"+strings.Repeat("A1", 8)+"x")
	v := testvault.New(f, f.TempDir(), "UTC", "en")
	snap := v.Snapshot()
	f.Fuzz(func(t *testing.T, title, sender, text, subject string) {
		c := &transcript.Conversation{Origin: transcript.Telegram, ID: title, Title: title, Entries: []transcript.Entry{
			{Sender: sender, Text: text},
			{IsAgents: true, Call: &transcript.Call{Tool: sender, Subject: subject}},
			{IsAgents: true, Text: text},
		}}
		p := change.NewPlan(snap, "owner", "", v.Now)
		added := testvault.Must(conversation.Plan(p, []conversation.Chat{{Conversation: c}}, change.Exact))
		file := p.After.File(added.Conversations[0].Path)
		n := file.Note()
		forged := len(n.Links) + len(n.Tags) + len(n.Secrets) + n.ConflictLine + n.Unreadable.Line + n.FrontProblem.Line
		if len(n.Headings) != 3 || len(n.Blocks) != 2 || forged > 0 {
			t.Errorf("%s\nreads as %+v", testvault.Must(file.Read()), n)
		}
	})
}
