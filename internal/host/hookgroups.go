package host

import (
	"slices"
	"strconv"
	"time"

	"nexus/internal/text/jsonedit"
)

// hookGroup is how the hosts with JSON settings list the handlers of an event.
type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// inGroups is a handler for each hook, with timeouts in some unit.
func (c hookCommand) inGroups(hooks *Hooks, unit time.Duration) setting {
	var all []setting
	for _, hook := range hooks.Events {
		handler := hookHandler{Type: "command", Command: c.line, Timeout: int(hook.timeout() / unit)}
		group := hookGroup{Matcher: hooks.matcher(hook), Hooks: []hookHandler{handler}}
		all = append(all, setting{add: c.putGroup(hook, group), remove: c.takeHandlers(hook)})
	}
	return together(all...)
}

// putGroup brings the handlers of an earlier connection up to date where they stand, or else adds the group.
func (c hookCommand) putGroup(hook Hook, group hookGroup) edit {
	return func(f format, text string) (_ string, err error) {
		ours := c.handlersIn(text, hook)
		if len(ours) == 0 {
			return f.append(text, []string{"hooks", hook.Name}, group)
		}
		for _, at := range ours {
			if text, err = f.put(text, under(at.handler(), "command"), c.line); err != nil {
				return "", err
			}
		}
		return text, nil
	}
}

// takeHandlers goes from the last to the first, so that no removal shifts the next. A group goes with its last.
func (c hookCommand) takeHandlers(hook Hook) edit {
	return func(f format, text string) (string, error) {
		for _, at := range slices.Backward(c.handlersIn(text, hook)) {
			if len(f.get(text, under(at.group(), "hooks")).Array()) == 1 {
				text = f.remove(text, at.group())
			} else {
				text = f.remove(text, at.handler())
			}
		}
		return text, nil
	}
}

// handlerPlace is where a handler stands among the groups of an event.
type handlerPlace struct {
	event            string
	inEvent, inGroup int
}

func (at handlerPlace) group() []string { return []string{"hooks", at.event, strconv.Itoa(at.inEvent)} }

func (at handlerPlace) handler() []string {
	return under(at.group(), "hooks", strconv.Itoa(at.inGroup))
}

// handlersIn finds each handler of a hook that a connect wrote.
func (c hookCommand) handlersIn(text string, hook Hook) (places []handlerPlace) {
	for g, group := range jsonedit.Get(text, []string{"hooks", hook.Name}).Array() {
		for h, handler := range group.Get("hooks").Array() {
			if c.wasOurs(handler.Get("command").Str) {
				places = append(places, handlerPlace{hook.Name, g, h})
			}
		}
	}
	return places
}
