package e2e

import (
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

var (
	subcommand  = regexp.MustCompile(`(?m)^  ([a-z]+) {2,}[A-Z]`)
	boilerplate = regexp.MustCompile(`(?s)\nGlobal Flags:.*|\nUse "nexus.*|  -h, --help[^\n]*\n`)
)

// reference returns the help of a command, and of those under it.
func (v *vault) reference(path ...string) string {
	help := v.nexus(append(path, "--help")...)
	title := strings.Join(append([]string{"nexus"}, path...), " ")
	body := strings.TrimSpace(boilerplate.ReplaceAllString(help, ""))
	body = strings.TrimSpace(strings.TrimSuffix(body, "Flags:"))
	text := "\n## " + title + "\n```\n" + body + "\n```\n"
	for _, m := range subcommand.FindAllStringSubmatch(help, -1) {
		if m[1] != "help" && m[1] != "completion" {
			text += v.reference(append(path[:len(path):len(path)], m[1])...)
		}
	}
	return text
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	const file = "../docs/commands.md"
	const mark = "<!-- The rest is generated: go test ./e2e -run Reference -update -->\n"
	have, err := os.ReadFile(file)
	ok(t, err)
	prose, _, _ := strings.Cut(string(have), mark)
	want := prose + mark + emptyFolder(t).reference()
	if *update {
		ok(t, os.WriteFile(file, []byte(want), 0o666))
		return
	}
	if string(have) != want {
		t.Fatal("docs/commands.md is out of date; run go test ./e2e -run Reference -update")
	}
}

// TestGuide runs each sh block of the guide, in one shell.
// The blocks marked console touch the machine, and are left out.
func TestGuide(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the guide is written for a POSIX shell")
	}
	guide, err := os.ReadFile("../docs/guide.md")
	ok(t, err)
	var script string
	for _, m := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		script += m[1]
	}
	v := emptyFolder(t).as("")
	transcript := v.succeed(finish(v.command("sh", "-exc", script), ""), nil)
	has(t, transcript, "wiki/projects/atlas.md#Risks", "Rejected: Vector tiles")
	has(t, transcript, "claude-code proposes", "Find a name", " approved, by claude-code", "ok      mcp")
}
