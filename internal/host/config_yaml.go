package host

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"
)

func readYAMLServer(data []byte) (Server, error) {
	var config struct {
		Servers map[string]yaml.Node `yaml:"mcp_servers"`
	}
	err := yaml.Unmarshal(data, &config)
	entry := config.Servers[serverName]
	return serverIn(&entry), err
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
		seconds := int(hook.timeout().Seconds())
		handler := yamlHandler{Matcher: c.hooks.matcher(hook), Command: c.command.line, Timeout: seconds}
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

// putInYAML keeps what the user has added to an entry of an earlier connection.
func (s Server) putInYAML(entry *yaml.Node) error {
	have := serverIn(entry)
	switch {
	case len(entry.Content) > 0 && have.isForeign():
		return errNameTaken
	case have.equals(s):
		return nil
	}
	return cmp.Or(setInYAML(entry, "command", s.Command), setInYAML(entry, "args", s.Args))
}

func setInYAML(mapping *yaml.Node, name string, value any) error {
	key := indexOfKey(mapping, name)
	if key == len(mapping.Content) {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, &yaml.Node{})
	}
	return mapping.Content[key+1].Encode(value)
}

func clearOwnServer(entry *yaml.Node) error {
	if !serverIn(entry).isForeign() {
		entry.Content = nil
	}
	return nil
}

func handlerIn(item *yaml.Node) (handler yamlHandler) {
	_ = item.Decode(&handler) // another's entry may have any shape
	return handler
}

// putInYAML brings the handler of an earlier connection up to date where it stands, or else adds one.
func (c hookCommand) putInYAML(list *yaml.Node, handler yamlHandler) error {
	i := slices.IndexFunc(list.Content, c.wroteInYAML)
	if i < 0 {
		item := &yaml.Node{}
		list.Content = append(list.Content, item)
		return item.Encode(handler)
	}
	item := list.Content[i]
	have := handlerIn(item)
	if matcher := widened(have.Matcher, handler.Matcher); matcher != have.Matcher {
		if err := setInYAML(item, "matcher", matcher); err != nil {
			return err
		}
	}
	if have.Command == c.line {
		return nil
	}
	return setInYAML(item, "command", c.line)
}

func (c hookCommand) wroteInYAML(item *yaml.Node) bool { return c.wasOurs(handlerIn(item).Command) }

func (c hookCommand) takeFromYAML(list *yaml.Node) error {
	list.Content = slices.DeleteFunc(list.Content, c.wroteInYAML)
	return nil
}
