package host

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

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
			return nil, fmt.Errorf("it is not a JSON object: %w", err)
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

func jsonServer(s Server) Editor {
	const at = "mcpServers." + serverName
	existing := func(text string) (have Server) {
		_ = json.Unmarshal([]byte(gjson.Get(text, at).Raw), &have) // one of another shape is foreign
		return have
	}
	add := func(text string) (string, error) {
		switch have := existing(text); {
		case !gjson.Get(text, at).Exists():
			return jsonedit.Put(text, []string{"mcpServers"}, serverName, s)
		case have.isForeign():
			return "", errNameTaken
		case have.equals(s):
			return text, nil
		}
		text, err := sjson.Set(text, at+".command", s.Command)
		if err != nil {
			return "", err
		}
		return sjson.Set(text, at+".args", s.Args)
	}
	remove := func(text string) (string, error) {
		if existing(text).isForeign() {
			return text, nil
		}
		return jsonedit.Remove(text, "mcpServers", serverName)
	}
	return Editor{jsonFile(add), jsonFile(remove)}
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
	add := func(text string, hook Hook) (_ string, err error) {
		ours := command.handlersIn(text, hook)
		if len(ours) == 0 {
			group := jsonHookGroup{hooks.matcher(hook), []jsonHandler{{"command", command.line, hookTimeout}}}
			return jsonedit.Append(text, []string{"hooks", hook.Name}, group)
		}
		for _, handler := range ours {
			at := strings.Join(handler, ".") + ".command"
			if err == nil && gjson.Get(text, at).String() != command.line {
				text, err = sjson.Set(text, at, command.line)
			}
		}
		return text, err
	}
	remove := func(text string, hook Hook) (_ string, err error) {
		for _, handler := range slices.Backward(command.handlersIn(text, hook)) {
			if text, err = removeHandler(text, handler); err != nil {
				return "", err
			}
		}
		return text, nil
	}
	return Editor{eachHook(hooks, add), eachHook(hooks, remove)}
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
	group := handler[:3]
	if len(gjson.Get(text, strings.Join(group, ".")+".hooks").Array()) == 1 {
		return jsonedit.Remove(text, group...)
	}
	return jsonedit.Remove(text, handler...)
}
