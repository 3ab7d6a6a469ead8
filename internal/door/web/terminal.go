package web

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"

	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
)

// This file leads from the dashboard to the owner's other programs.

// terminal is a message.Door whose commands work in any folder, with nothing set.
type terminal struct {
	message.NoFlags
	root string
}

// Call implements message.Door. A command that lacks its arguments is only named.
func (t terminal) Call(c message.Call) string {
	if len(c.Arguments) == 0 && !needsNoArguments.MatchString(c.Verb) {
		return c.String()
	}
	return t.command(c.String())
}

var needsNoArguments = lazy.Regexp(`^(?:sync|doctor|lint|\w+ ls)$`)

var onlyReads = lazy.Regexp(`^nexus (?:(?:log|read|search|recall|links|doctor|usage|\w+ ls)\b|lint$)`)

func (t terminal) command(line string) string {
	if !onlyReads.MatchString(line) {
		line += " --agent owner"
	}
	if runtime.GOOS == "windows" {
		return line + ` --vault "` + filepath.ToSlash(t.root) + `"`
	}
	return line + " --vault " + shellquote.Join(t.root)
}

var commandInText = lazy.Regexp("`nexus [^`\n]+`")

// inBriefing completes the commands in what Nexus has written.
func (t terminal) inBriefing(data []byte) []byte {
	text, isGenerated := note.Region(data)
	if !isGenerated {
		return data
	}
	return note.SetRegion(data, commandInText.ReplaceAllStringFunc(text, func(code string) string {
		return note.Code(t.command(strings.Trim(code, "`")))
	}))
}

// obsidianURL names the vault by its folder, as Obsidian does, so that it works on another machine too.
func obsidianURL(action, root, file string) string {
	query := "vault=" + url.QueryEscape(filepath.Base(root)) + "&file=" + url.QueryEscape(file)
	return "obsidian://" + action + "?" + strings.ReplaceAll(query, "+", "%20")
}
