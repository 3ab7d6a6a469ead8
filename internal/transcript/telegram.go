package transcript

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// telegramChat is the messages that have been read of one and not yet handed over. A chat may go on for years.
type telegramChat struct {
	Conversation
	size int
}

// telegramStretch is how many bytes of them are handed over at a time.
const telegramStretch = 4 << 20

func (e *export) readTelegramMessage(c *chat) error {
	var message object
	if err := e.value(func(value gjson.Result) { message = value.Map() }); err != nil {
		return err
	}
	if c.telegram == nil && (!message["date"].Exists() || !message["type"].Exists()) {
		return nil
	}
	e.isKnown = true
	c.telegram = cmp.Or(c.telegram, &telegramChat{})
	switch message["type"].Str {
	case "message":
		c.telegram.take(message)
	case "service": // someone joined, or pinned a message
	default:
		e.Skipped.Turns++
	}
	if c.telegram.size < telegramStretch {
		return nil
	}
	return e.takeTelegramStretch(c)
}

func (e *export) takeTelegramStretch(c *chat) error {
	stretch := c.telegram.Conversation
	c.telegram = &telegramChat{}
	stretch.Origin = Telegram
	stretch.ID = c.fields["id"].String()
	stretch.Title = cmp.Or(c.fields["name"].Str, strings.ReplaceAll(c.fields["type"].Str, "_", " "))
	const telegramItself = "777000"
	if stretch.ID == telegramItself || c.fields["type"].Str == "verification_codes" { // which hold login codes
		return nil
	}
	return e.take(&stretch)
}

func (t *telegramChat) take(message object) {
	var forwarded string
	if from := message["forwarded_from"].Str; from != "" {
		forwarded = "↪ " + from
	}
	e := Entry{
		ID:     message["id"].String(),
		Time:   telegramTime(message),
		Sender: cmp.Or(message["from"].Str, message["from_id"].String()),
		Text:   paragraphs(t.repliedTo(message), forwarded, telegramMedia(message), telegramText(message["text"])),
	}
	t.add(e)
	const heading = 200 // about what an entry costs beside its words
	t.size += len(e.Text) + heading
}

// repliedTo names the sender of a recent message that this one answers, unless that is the one just before.
func (t *telegramChat) repliedTo(message object) string {
	const recent = 200
	id := message["reply_to_message_id"].String()
	for i := len(t.Entries) - 2; id != "" && i >= max(0, len(t.Entries)-recent); i-- {
		if t.Entries[i].ID == id {
			return "↩ " + t.Entries[i].Sender
		}
	}
	return ""
}

// telegramTime falls back on the clock of the machine that exported, which is all that exports before 2022 have.
func telegramTime(message object) time.Time {
	local, _ := time.ParseInLocation("2006-01-02T15:04:05", message["date"].Str, time.Local) // or there is no time
	return cmp.Or(timeOf(message["date_unixtime"]), plausible(local))
}

// telegramText reads one text, or a list of texts and of stretches with a style.
func telegramText(text gjson.Result) string {
	var out strings.Builder
	for _, value := range text.Array() {
		part := value.Map()
		words := cmp.Or(value.Str, part["text"].Str)
		switch part["type"].Str {
		case "text_link":
			words += " (" + part["href"].Str + ")"
		case "pre":
			words = "\n```" + part["language"].Str + "\n" + strings.Trim(words, "\n") + "\n```\n"
		}
		out.WriteString(words)
	}
	return out.String()
}

func telegramMedia(message object) string {
	kind := strings.ReplaceAll(message["media_type"].Str, "_", " ")
	switch {
	case message["sticker_emoji"].Exists():
		return message["sticker_emoji"].Str
	case message["photo"].Exists():
		return attached("photo")
	case message["file"].Exists():
		return attached(cmp.Or(message["file_name"].Str, kind, path.Base(message["file"].Str)))
	case message["location_information"].Exists():
		return attached(valuesOf("location", message["place_name"], message["location_information"]))
	case message["contact_information"].Exists():
		return attached(valuesOf("contact", message["contact_information"]))
	}
	poll := message["poll"].Get("question").Str
	for _, answer := range message["poll"].Get("answers").Array() {
		poll += "\n- " + answer.Get("text").Str + ": " + answer.Get("voters").String()
	}
	return poll
}

// valuesOf lists, after their kind, some texts and the members of some objects.
func valuesOf(kind string, all ...gjson.Result) string {
	for _, value := range all {
		for _, member := range value.ForEach {
			kind += " " + member.String()
		}
	}
	return kind
}
