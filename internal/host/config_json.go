package host

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"nexus/internal/fault"
	"nexus/internal/text/jsonedit"
)

// jsonFile checks a file before an edit, and removes one of which nothing is left.
func jsonFile(edit func(text string) (string, error)) Rewrite {
	return func(data []byte) ([]byte, error) {
		text := string(withoutBOM(data))
		bom := data[:len(data)-len(text)]
		if strings.TrimSpace(text) == "" {
			text = "{}\n"
		}
		if err := json.Unmarshal([]byte(text), &struct{}{}); err != nil {
			return nil, fault.New(fault.Invalid, "it is not a JSON object: %v", err)
		}
		edited, err := edit(text)
		switch {
		case err != nil, edited == text:
			return data, err
		case len(gjson.Parse(edited).Map()) == 0:
			return nil, nil
		}
		return append(slices.Clone(bom), edited...), nil
	}
}

func readJSONServers(data []byte) (map[string]Server, error) {
	var config struct {
		Servers map[string]Server `json:"mcpServers"`
	}
	err := json.Unmarshal(data, &config)
	return config.Servers, err
}

// Where a JSON file has its MCP entries, and Nexus's among them.
const (
	jsonServersKey = "mcpServers"
	jsonServerPath = jsonServersKey + "." + serverName
)

func jsonServer(s Server) Editor {
	return Editor{Add: jsonFile(s.putInJSON), Remove: jsonFile(removeJSONServer)}
}

func serverInJSON(text string) (s Server, exists bool) {
	entry := gjson.Get(text, jsonServerPath)
	_ = json.Unmarshal([]byte(entry.Raw), &s) // one of another shape is foreign
	return s, entry.Exists()
}

// putInJSON keeps what the user has added to an entry of an earlier connection.
func (s Server) putInJSON(text string) (string, error) {
	have, exists := serverInJSON(text)
	switch {
	case !exists:
		return jsonedit.Put(text, []string{jsonServersKey}, serverName, s)
	case have.isForeign():
		return "", errNameTaken
	case have.equals(s):
		return text, nil
	}
	text, err := sjson.Set(text, jsonServerPath+".command", s.Command)
	if err != nil {
		return "", err
	}
	return sjson.Set(text, jsonServerPath+".args", s.Args)
}

func removeJSONServer(text string) (string, error) {
	if have, _ := serverInJSON(text); have.isForeign() {
		return text, nil
	}
	return jsonedit.Remove(text, jsonServersKey, serverName)
}

type jsonHookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []jsonHandler `json:"hooks"`
}

type jsonHandler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

func jsonHooks(hooks *Hooks, command hookCommand) Editor {
	add := func(text string, hook Hook) (string, error) {
		return command.putInJSON(text, hook, hooks.matcher(hook))
	}
	return Editor{Add: eachHook(hooks, add), Remove: eachHook(hooks, command.takeFromJSON)}
}

// putInJSON brings the handlers of an earlier connection up to date where they stand, or else adds one.
func (c hookCommand) putInJSON(text string, hook Hook, matcher string) (_ string, err error) {
	ours := c.handlersIn(text, hook)
	if len(ours) == 0 {
		handler := jsonHandler{Type: "command", Command: c.line, Timeout: hookTimeout}
		group := jsonHookGroup{Matcher: matcher, Hooks: []jsonHandler{handler}}
		return jsonedit.Append(text, []string{"hooks", hook.Name}, group)
	}
	for _, handler := range ours {
		at := strings.Join(handler, ".") + ".command"
		if gjson.Get(text, at).String() == c.line {
			continue
		}
		if text, err = sjson.Set(text, at, c.line); err != nil {
			return "", err
		}
	}
	return text, nil
}

// takeFromJSON goes from the last handler to the first, so that no removal shifts the path of the next.
func (c hookCommand) takeFromJSON(text string, hook Hook) (_ string, err error) {
	for _, handler := range slices.Backward(c.handlersIn(text, hook)) {
		if text, err = removeHandler(text, handler); err != nil {
			return "", err
		}
	}
	return text, nil
}

func eachHook(hooks *Hooks, edit func(text string, hook Hook) (string, error)) Rewrite {
	return jsonFile(func(text string) (_ string, err error) {
		for _, hook := range hooks.Events {
			if text, err = edit(text, hook); err != nil {
				return "", err
			}
		}
		return text, nil
	})
}

// handlersIn returns the path of each handler of a hook that a connect wrote.
func (c hookCommand) handlersIn(text string, hook Hook) (paths [][]string) {
	for g, group := range gjson.Get(text, "hooks."+hook.Name).Array() {
		for h, handler := range group.Get("hooks").Array() {
			if c.wasOurs(handler.Get("command").String()) {
				paths = append(paths, []string{"hooks", hook.Name, strconv.Itoa(g), "hooks", strconv.Itoa(h)})
			}
		}
	}
	return paths
}

// removeHandler takes a group's last handler out together with the group.
func removeHandler(text string, handler []string) (string, error) {
	group := handler[:3] // "hooks", the event and the group's number
	handlers := gjson.Get(text, strings.Join(group, ".")+".hooks").Array()
	if len(handlers) == 1 {
		return jsonedit.Remove(text, group...)
	}
	return jsonedit.Remove(text, handler...)
}
