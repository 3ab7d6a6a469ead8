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
	text := "\n## " + strings.Join(append([]string{"nexus"}, path...), " ") + "\n```\n" +
		strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(boilerplate.ReplaceAllString(help, "")), "Flags:")) + "\n```\n"
	for _, m := range subcommand.FindAllStringSubmatch(help, -1) {
		if m[1] != "help" && m[1] != "completion" {
			text += v.reference(append(path[:len(path):len(path)], m[1])...)
		}
	}
	return text
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	const file, mark = "../docs/commands.md", "<!-- The rest is generated: go test ./e2e -run Reference -update -->\n"
	have, err := os.ReadFile(file)
	ok(t, err)
	prose, _, _ := strings.Cut(string(have), mark)
	if want := prose + mark + emptyFolder(t).reference(); *update {
		ok(t, os.WriteFile(file, []byte(want), 0o666))
	} else if string(have) != want {
		t.Fatal("docs/commands.md is out of date; run go test ./e2e -run Reference -update")
	}
}

// TestGuide runs each sh block of the guide, in one shell. The blocks marked console touch the machine, and are left out.
func TestGuide(t *testing.T) {
	if t.Parallel(); runtime.GOOS == "windows" {
		t.Skip("the guide is written for a POSIX shell")
	}
	guide, err := os.ReadFile("../docs/guide.md")
	ok(t, err)
	var script string
	for _, m := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		script += m[1]
	}
	v := emptyFolder(t).as("")
	has(t, v.succeed(finish(v.command("sh", "-exc", script), ""), nil),
		"wiki/projects/atlas.md#Risks", "Rejected: Vector tiles", "claude-code proposes", "Find a name", " approved, by claude-code", "ok      mcp")
}
