package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/text/lang"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
)

// Lines is a range of them, counted from 1: "40-80", "40-", "-80" or "40".
type Lines string

// UnmarshalJSON implements json.Unmarshaler. It also takes a number, or a pair of them.
func (l *Lines) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = Lines(strings.Trim(string(data), "[]"))
	return nil
}

var lineRange = lazy.Regexp(`^\s*(\d{0,9})\s*(?:([-–:,]|\.\.)\s*(\d{0,9}))?\s*$`)

func (l Lines) bounds() (first, last int, err error) {
	if m := lineRange.FindStringSubmatch(string(l)); m != nil && m[1]+m[3] != "" {
		first, _ = strconv.Atoi(cmp.Or(m[1], "1")) // they are digits
		last, _ = strconv.Atoi(cmp.Or(m[3], strconv.Itoa(math.MaxInt32)))
		if m[2] == "" {
			last = first
		}
	}
	if first < 1 || last < first {
		return 0, 0, fault.New(fault.Usage, "%q is not a range of lines", string(l)).
			WithHint("Write it as 40-80; the first line is 1.")
	}
	return first, last, nil
}

// of returns the lines of a file, as far as it goes, and the number of the first.
func (l Lines) of(data []byte) (text []byte, first int, err error) {
	first, last, err := l.bounds()
	if err != nil {
		return nil, 0, err
	}
	count := 0
	var wanted [][]byte
	for line := range bytes.Lines(data) {
		count++
		if first <= count && count <= last {
			wanted = append(wanted, line)
		}
	}
	if first > max(count, 1) {
		return nil, 0, fault.New(fault.NotFound, "there is no line %d; it has %s", first,
			message.Count(count, lang.Lines))
	}
	return slices.Concat(wanted...), first, nil
}
