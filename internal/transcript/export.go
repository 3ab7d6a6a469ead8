package transcript

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"nexus/internal/fault"
)

// export is the reading of one JSON document, a message at a time.
type export struct {
	*Reader
	decoder *json.Decoder
	text    *bounded
	// isKnown is set once anything in it was of a known format. Until then others counts what was not.
	isKnown bool
	others  int
}

// chat is an object of an export that may turn out to be a conversation.
type chat struct {
	// fields has its plain members.
	fields   object
	chatGPT  *chatGPTTree
	claude   *claudeTree
	telegram *telegramChat
	gemini   *geminiLog
}

var (
	errShape    = errors.New("a list or an object is not where it should be")
	errTooLarge = errors.New("one message is over the limit of 32 MiB")
)

func (r *Reader) readExport(text io.Reader) error {
	e := &export{Reader: r, text: &bounded{from: text}}
	e.decoder = json.NewDecoder(e.text)
	err := e.readTop()
	var syntax *json.SyntaxError
	isCutOff := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	isDamaged := errors.As(err, &syntax) || errors.Is(err, errShape) || errors.Is(err, errTooLarge)
	if !e.isKnown && (err == nil || isCutOff || isDamaged) {
		return ErrUnknown
	}
	r.Skipped.Turns += e.others
	switch {
	case isCutOff:
		return fault.New(fault.Invalid, "the export is cut off").WithHint("Download it again.")
	case isDamaged:
		return fault.New(fault.Invalid, "the export is damaged after byte %d: %v", e.decoder.InputOffset(), err)
	}
	return err
}

func (e *export) readTop() error {
	opening, err := e.decoder.Token()
	switch opening {
	case json.Delim('['):
		return e.rest(e.readChat)
	case json.Delim('{'):
		return e.readTopObject()
	}
	return err
}

// readTopObject reads one conversation, or a whole account with its lists of them.
func (e *export) readTopObject() error {
	c := &chat{fields: object{}}
	err := e.restOfMembers(func(key string) error {
		switch key {
		case "conversations":
			return e.items(e.readChat)
		case "chats", "left_chats":
			return e.members(e.readListOfChats)
		}
		return e.readMember(c, key)
	})
	if err != nil {
		return err
	}
	_, err = e.finish(c)
	return err
}

func (e *export) readListOfChats(key string) error {
	if key == "list" {
		return e.items(e.readChat)
	}
	return e.value(func(gjson.Result) {})
}

func (e *export) readChat() error {
	c := &chat{fields: object{}}
	if err := e.members(func(key string) error { return e.readMember(c, key) }); err != nil {
		return err
	}
	wasOne, err := e.finish(c)
	if !wasOne {
		e.others++
	}
	const enoughToTell = 100
	if !e.isKnown && e.others == enoughToTell {
		return errShape
	}
	return err
}

func (e *export) readMember(c *chat, key string) error {
	switch {
	case key == "mapping":
		c.chatGPT = &chatGPTTree{nodes: map[string]chatGPTNode{}}
		return e.members(func(id string) error {
			return e.value(func(node gjson.Result) { e.isKnown = c.chatGPT.take(id, node.Map()) || e.isKnown })
		})
	case key == "chat_messages":
		c.claude = &claudeTree{}
		e.isKnown = true
		return e.items(func() error { return e.value(c.claude.take) })
	case key == "messages" && isOfGemini(c.fields):
		c.gemini = newGeminiLog()
		e.isKnown = true
		return e.items(func() error {
			return e.value(func(message gjson.Result) { c.gemini.take(message.Map()) })
		})
	case key == "messages":
		return e.items(func() error { return e.readTelegramMessage(c) })
	}
	return e.value(func(value gjson.Result) {
		if value.Type != gjson.JSON {
			c.fields[key] = value
		}
	})
}

func (e *export) finish(c *chat) (wasOne bool, err error) {
	switch {
	case c.chatGPT != nil && e.isKnown:
		return true, e.take(c.chatGPT.conversation(c.fields, &e.Skipped))
	case c.claude != nil:
		return true, e.take(c.claude.conversation(c.fields, &e.Skipped))
	case c.gemini != nil:
		c.gemini.take(c.fields)
		return true, e.take(c.gemini.finish(e.file))
	case c.telegram != nil:
		return true, e.takeTelegramStretch(c)
	}
	isEmptyChat := c.fields["type"].Exists() && c.fields["id"].Exists()
	return isEmptyChat && e.isKnown, nil
}

// value reads the next one whole.
func (e *export) value(take func(gjson.Result)) error {
	var raw rawText
	e.text.used = 0
	if err := e.decoder.Decode(&raw); err != nil {
		return err
	}
	take(gjson.Parse(string(raw)))
	return nil
}

type rawText string

// UnmarshalJSON implements json.Unmarshaler.
func (t *rawText) UnmarshalJSON(data []byte) error {
	*t = rawText(data)
	return nil
}

// items has read take each of a list. Null is an empty one.
func (e *export) items(read func() error) error {
	return e.enter('[', func() error { return e.rest(read) })
}

// members has read take the value of each of an object. Null is an empty one.
func (e *export) members(read func(key string) error) error {
	return e.enter('{', func() error { return e.restOfMembers(read) })
}

func (e *export) enter(wanted json.Delim, read func() error) error {
	switch opening, err := e.decoder.Token(); {
	case opening == nil:
		return err
	case opening != wanted:
		return errShape
	}
	return read()
}

func (e *export) rest(read func() error) error {
	for e.decoder.More() {
		e.text.used = 0
		if err := read(); err != nil {
			return err
		}
	}
	_, err := e.decoder.Token()
	return err
}

func (e *export) restOfMembers(read func(key string) error) error {
	return e.rest(func() error {
		token, err := e.decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows nothing else here
		return read(key)
	})
}

// bounded fails once more has been read for one value than a message may have.
type bounded struct {
	from io.Reader
	used int
}

func (b *bounded) Read(into []byte) (int, error) {
	if b.used > maxMessage {
		return 0, errTooLarge
	}
	n, err := b.from.Read(into[:min(len(into), 1<<20)])
	b.used += n
	return n, err
}
