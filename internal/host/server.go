package host

import (
	"slices"

	"nexus/internal/fault"
)

// serverName is that of Nexus's MCP entry.
const serverName = "nexus"

// Server is an MCP entry.
type Server struct {
	Command string   `json:"command" yaml:"command"`
	Args    []string `json:"args" yaml:"args"`
}

// Server returns the entry of a setup. It names the host where that one needs other answers than most.
func (h *Host) Server(s Setup) Server {
	args := append([]string{"mcp"}, s.identity()...)
	if h.Client != (Client{}) {
		args = append(args, "--client", h.Name)
	}
	return Server{Command: s.Program, Args: args}
}

func (s Server) words() []string { return append([]string{s.Command}, s.Args...) }

// isForeign reports whether the entry is another program's that also goes by the name nexus.
func (s Server) isForeign() bool { return len(s.Args) == 0 || s.Args[0] != "mcp" }

func (s Server) equals(other Server) bool { return slices.Equal(s.words(), other.words()) }

var errNameTaken = fault.New(fault.Invalid, "it has another MCP server named nexus; rename that one")

// entry is the path of Nexus's MCP entry in a host's settings.
type entry []string

var usualEntry = entry{"mcpServers", serverName}

// in reads the entry, whose command may be one list with its arguments.
func (e entry) in(f format, text string) Server {
	found := f.get(text, e)
	var words []string
	for _, word := range slices.Concat(found.Get("command").Array(), found.Get("args").Array()) {
		words = append(words, word.Str)
	}
	if len(words) == 0 {
		return Server{}
	}
	return Server{words[0], words[1:]}
}

func (e entry) reader(f format) func(data []byte) (Server, error) {
	return func(data []byte) (Server, error) {
		text, err := f.text(data)
		if err != nil {
			return Server{}, err
		}
		return e.in(f, text), nil
	}
}

// running is the entry in its usual form, with any further keys.
func (e entry) running(s Server, more ...setting) setting {
	return e.with(valueAt(s.Command, under(e, "command")...), valueAt(s.Args, under(e, "args")...), together(more...))
}

// with keeps what the user has added to the entry of an earlier connection, and never touches another program's.
func (e entry) with(keys ...setting) setting {
	add := func(f format, text string) (string, error) {
		if f.get(text, e).Exists() && e.in(f, text).isForeign() {
			return "", errNameTaken
		}
		return together(keys...).add(f, text)
	}
	remove := func(f format, text string) (string, error) {
		if e.in(f, text).isForeign() {
			return text, nil
		}
		return f.remove(text, e), nil
	}
	return setting{add, remove}
}
