package mcp

import (
	"strings"

	"nexus/internal/text/message"
	"nexus/internal/upkeep/batch"
)

// voice words a message for an agent that has just called this tool.
func (t *tool) voice() message.Voice { return message.Voice{Door: t} }

// Flag implements message.Door. The arguments of apply include those of its operations.
func (t *tool) Flag(f message.Flag) (string, bool) {
	name := strings.ReplaceAll(string(f), "-", "_")
	return name, t.takes(name) || t == applyTool && batch.TakesArgument(name)
}

// Switch implements message.Door.
func (t *tool) Switch(s message.Switch) (string, bool) {
	name, offered := t.Flag(message.Flag(s))
	return "Set " + name, offered
}

// Call implements message.Door: task(action=edit, id=1a2b).
// A verb that no tool offers stays a command, for the owner to run.
func (*tool) Call(c message.Call) string {
	name, words, offered := toolFor(c.Verb)
	if !offered {
		return c.String()
	}
	for _, a := range c.Arguments {
		words = append(words, strings.TrimSuffix(a.Name+"="+a.Value, "="))
	}
	if len(words) == 0 {
		return name
	}
	return name + "(" + strings.Join(words, ", ") + ")"
}

// toolFor returns the tool that offers a verb, and the argument that picks the verb there.
// For a group of verbs, such as "task", it returns the tool that changes those things.
func toolFor(command string) (name string, picking []string, offered bool) {
	for _, t := range tools {
		for _, v := range t.verbs {
			switch {
			case v.command == command && t.selector != "":
				return t.name, []string{t.selector + "=" + v.choice}, true
			case v.command == command, strings.HasPrefix(v.command, command+" ") && t.effect != reads:
				return t.name, nil, true
			}
		}
	}
	return applyTool.name, []string{"op=" + command}, batch.HoldsVerb(command)
}
