package main

import (
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
)

func TestWordsWithDashesStayWords(t *testing.T) {
	for typed, want := range map[string]string{
		"search tea -green":             "search -- tea -green",
		"search -green tea -n 3":        "search -n 3 -- -green tea",
		"search -n3 --json tea":         "search -n3 --json -- tea",
		"--vault v search --tag=x tea":  "search --vault v --tag=x -- tea",
		"search --no-verify":            "search -- --no-verify",
		"search tea --jsno":             "search --jsno -- tea",
		"say -- --for is a flag":        "say -- --for is a flag",
		"lesson add -5 is cold --pin":   "lesson add --pin -- -5 is cold",
		"search tea --tag":              "search tea --tag",
		"edit tea --append -5 --dryrun": "edit tea --append -5 --dryrun",
	} {
		args := strings.Fields(typed)
		got := dashesAsText(newApp().root(args), args)
		expect.Equal(t, typed, strings.Join(got, " "), want)
	}
}
