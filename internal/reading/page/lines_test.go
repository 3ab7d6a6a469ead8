package page

import (
	"encoding/json"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
)

func TestLines(t *testing.T) {
	const file = "one\r\ntwo\r\nthree"
	for given, want := range map[string]string{
		`"2-3"`: "two\r\nthree", `"2"`: "two\r\n", `"2-"`: "two\r\nthree", `"-1"`: "one\r\n", `"3 – 99"`: "three",
		`2`: "two\r\n", `[1, 2]`: "one\r\ntwo\r\n",
	} {
		var lines Lines
		expect.Refusal(t, json.Unmarshal([]byte(given), &lines), "")
		text, _, err := lines.of([]byte(file))
		expect.Refusal(t, err, "")
		expect.Equal(t, given, string(text), want)
	}
	for lines, code := range map[Lines]fault.Code{"0-1": fault.Usage, "3-2": fault.Usage, "a": fault.Usage,
		"4": fault.NotFound} {
		_, _, err := lines.of([]byte(file))
		expect.Refusal(t, err, code)
	}
}
