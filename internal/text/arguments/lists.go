package arguments

import (
	"encoding/json"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/note"
)

// Texts are the values of a flag that can be repeated, and is most often given once: "a" or ["a", "b"].
type Texts []string

// UnmarshalJSON implements json.Unmarshaler. An empty text is no value, and one that holds an array of texts is that.
func (t *Texts) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(UnwrapList(data), (*[]string)(t))
	if err == nil || data[0] != '"' {
		return err
	}
	var text string
	err = json.Unmarshal(data, &text)
	*t = Of(text)
	return err
}

// UnwrapList returns the array in a string that holds one, as some models send a list. Any other value stays.
func UnwrapList(value json.RawMessage) json.RawMessage {
	var text string
	_ = json.Unmarshal(value, &text) // what is no text holds no array
	if strings.HasPrefix(strings.TrimSpace(text), "[") && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return value
}

// Of returns a text as a list of one, or none if it is empty.
func Of(text string) Texts {
	if text == "" {
		return nil
	}
	return Texts{text}
}

// Pairs are the values of a flag that takes KEY=VALUE: "k=v", ["k=v", …] or {"k": v, …}.
type Pairs []string

// UnmarshalJSON implements json.Unmarshaler.
func (p *Pairs) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*p = make(Pairs, 1)
		return json.Unmarshal(data, &(*p)[0])
	case '{':
		return members(data, func(key string, value json.RawMessage) error {
			text, err := flagText(value)
			*p = append(*p, key+"="+text)
			return err
		})
	}
	return json.Unmarshal(data, (*[]string)(p))
}

// flagText writes a JSON value as it would be typed after KEY=.
func flagText(value json.RawMessage) (text string, err error) {
	switch value[0] {
	case '"', 'n':
		err = json.Unmarshal(value, &text)
		return text, err
	case '{':
		return "", fault.New(fault.Usage, "a field's value cannot be a JSON object")
	case '[':
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items) // it is valid
		texts := make([]string, len(items))
		for i, item := range items {
			if texts[i], err = flagText(item); err != nil {
				return "", err
			}
		}
		return note.Items(texts...).String(), nil
	}
	return string(value), nil
}
