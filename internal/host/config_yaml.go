package host

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

func readYAMLServers(data []byte) (map[string]Server, error) {
	var config struct {
		Servers map[string]Server `yaml:"mcp_servers"`
	}
	err := yaml.Unmarshal(data, &config)
	return config.Servers, err
}

type yamlHandler struct {
	Matcher string `yaml:"matcher,omitempty"`
	Command string `yaml:"command"`
	Timeout int    `yaml:"timeout"`
}

// yamlConnection is what a connection has in a YAML file.
type yamlConnection struct {
	server  Server
	hooks   *Hooks
	command hookCommand
}

var yamlServerPath = []string{"mcp_servers", serverName}

func yamlServerAndHooks(s Server, hooks *Hooks, command hookCommand) Editor {
	c := yamlConnection{server: s, hooks: hooks, command: command}
	return Editor{Add: yamlFile(c.add), Remove: yamlFile(c.remove)}
}

func (c yamlConnection) add(root *yaml.Node) error {
	putServer := yamlEdit{kind: yaml.MappingNode, missing: makeMissing, edit: c.server.putInYAML}
	if err := putServer.at(root, yamlServerPath); err != nil {
		return err
	}
	for _, hook := range c.hooks.Events {
		handler := yamlHandler{Matcher: c.hooks.matcher(hook), Command: c.command.line, Timeout: hookTimeout}
		put := func(list *yaml.Node) error { return c.command.putInYAML(list, handler) }
		putHandler := yamlEdit{kind: yaml.SequenceNode, missing: makeMissing, edit: put}
		if err := putHandler.at(root, []string{"hooks", hook.Name}); err != nil {
			return err
		}
	}
	return nil
}

func (c yamlConnection) remove(root *yaml.Node) error {
	takeServer := yamlEdit{kind: yaml.MappingNode, missing: skipMissing, edit: clearOwnServer}
	if err := takeServer.at(root, yamlServerPath); err != nil {
		return err
	}
	takeHandlers := yamlEdit{kind: yaml.SequenceNode, missing: skipMissing, edit: c.command.takeFromYAML}
	for _, hook := range c.hooks.Events {
		if err := takeHandlers.at(root, []string{"hooks", hook.Name}); err != nil {
			return err
		}
	}
	return nil
}

func serverIn(entry *yaml.Node) (s Server) {
	_ = entry.Decode(&s) // one of another shape is foreign
	return s
}

func (s Server) putInYAML(entry *yaml.Node) error {
	have := serverIn(entry)
	switch {
	case len(entry.Content) > 0 && have.isForeign():
		return errNameTaken
	case have.equals(s):
		return nil
	}
	return entry.Encode(s)
}

func clearOwnServer(entry *yaml.Node) error {
	if !serverIn(entry).isForeign() {
		entry.Content = nil
	}
	return nil
}

func commandIn(item *yaml.Node) string {
	var handler yamlHandler
	_ = item.Decode(&handler) // another's entry may have any shape
	return handler.Command
}

// putInYAML has a handler take the place of those of earlier connections.
func (c hookCommand) putInYAML(list *yaml.Node, handler yamlHandler) error {
	isCurrent := func(item *yaml.Node) bool { return commandIn(item) == c.line }
	list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool {
		return c.wasOurs(commandIn(item)) && !isCurrent(item)
	})
	if slices.ContainsFunc(list.Content, isCurrent) {
		return nil
	}
	item := &yaml.Node{}
	list.Content = append(list.Content, item)
	return item.Encode(handler)
}

func (c hookCommand) takeFromYAML(list *yaml.Node) error {
	list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool { return c.wasOurs(commandIn(item)) })
	return nil
}
