package message_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
)

var (
	commandLine = message.Voice{}
	dashboard   = message.Voice{Language: lang.Russian, Door: message.NoFlags{}}
)

func TestAPartIsWordedByItsVoice(t *testing.T) {
	edit := message.Verb("task edit").On("id", "1a2b")
	for _, c := range []struct {
		name             string
		part             message.Part
		english, russian string
	}{
		{"a flag", message.Flag("base"), "--base", "--base"},
		{"flags", message.Flags{"set", "add"}, "--set, --add", "--set, --add"},
		{"a call", edit.With("for", "codex"), "nexus task edit 1a2b --for codex", "nexus task edit 1a2b --for codex"},
		{"a call that another grew from", edit, "nexus task edit 1a2b", "nexus task edit 1a2b"},
		{"a count", message.Count(2, lang.Pages), "2 pages", "2 страницы"},
		{"a short list", message.List([]string{"a", "b"}, 2), "a, b", "a, b"},
		{"a long list", message.List([]string{"a", "b", "c"}, 1), "a and 2 more", "a и ещё 2"},
		{"lines", message.Lines{message.Flag("a"), message.Flag("b")}, "\n  --a\n  --b", "\n  --a\n  --b"},
		{"a phrase", message.New("%s exists", "a.md"), "a.md exists", "a.md уже существует"},
		{"one in another", message.New("(%s)", message.New("%s exists", "a")), "(a exists)", "(a уже существует)"},
		{"a phrase with no Russian", message.New("%d odd", 1), "1 odd", "1 odd"},
		{"a user's text is no format", message.New("%s", "100%d"), "100%d", "100%d"},
		{"a user's text is not translated", message.New("%s", "Try again."), "Try again.", "Try again."},
		{"a stored phrase is", message.Stored("Try again."), "Try again.", "Попробуйте ещё раз."},
		{
			"and one that had parts", message.Stored("not valid YAML (100%); indent with spaces, not tabs"),
			"not valid YAML (100%); indent with spaces, not tabs",
			"неверный YAML (100%); делайте отступы пробелами, а не табуляцией",
		},
		{"but not another program's", message.Stored("EOF"), "EOF", "EOF"},
	} {
		expect.Equal(t, c.name, c.part.In(commandLine), c.english)
		expect.Equal(t, c.name+" in Russian", c.part.In(dashboard), c.russian)
	}
}

func TestAdviceNeedsTheFlagsThatItNames(t *testing.T) {
	for _, c := range []struct {
		advice       message.Message
		withoutFlags bool
	}{
		{message.New("Try again."), true},
		{message.New("Run %s.", message.Verb("sync").With("remote", "")), true},
		{message.New("Run git merge --abort."), true},
		{message.New("Pass %s.", message.Flag("force")), false},
		{message.New("%s to ask.", message.Switch("propose")), false},
		{message.New("See %s.", message.Help("edit")), false},
		{message.New("Or: %s", message.New("pass %s", message.Flag("force"))), false},
	} {
		expect.Equal(t, c.advice.String()+" on the command line", c.advice.CanBeFollowed(commandLine), true)
		expect.Equal(t, c.advice.String()+" in the dashboard", c.advice.CanBeFollowed(dashboard), c.withoutFlags)
	}
}
