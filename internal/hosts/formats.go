package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"nexus/internal/text/note"
)

// An editor adds Nexus's part to a file, or with on false takes it out. Nil bytes mean no file.
type editor func(data []byte, on bool) ([]byte, error)

// whole is for a file that is Nexus's alone.
func whole(text string) editor {
	return func(_ []byte, on bool) ([]byte, error) {
		if !on {
			return nil, nil
		}
		return []byte(text), nil
	}
}

// block keeps text between two marker lines at the end of a file.
func block(begin, end, text string) editor {
	ours := regexp.MustCompile(`(?s)(\r?\n)?` + regexp.QuoteMeta(begin) + `.*?` + regexp.QuoteMeta(end) + `(\r?\n)?`)
	return func(data []byte, on bool) ([]byte, error) {
		if problem := note.NotText(data); problem.Text != "" {
			return nil, fmt.Errorf("%s", problem.Text)
		}
		var part []byte
		if on {
			part = []byte("\n" + begin + "\n" + text + end + "\n")
		}
		if bytes.Contains(data, []byte("\r\n")) {
			part = bytes.ReplaceAll(part, []byte("\n"), []byte("\r\n"))
		}
		at := ours.FindIndex(data)
		if at == nil {
			at = []int{len(data), len(data)}
		}
		if at[0] == 0 {
			part = bytes.TrimLeft(part, "\r\n")
		} else if !on && at[1] < len(data) && data[at[0]-1] != '\n' {
			part = []byte("\n")
		}
		if data = slices.Concat(data[:at[0]], part, data[at[1]:]); len(data) == 0 {
			return nil, nil
		}
		return data, nil
	}
}

// server is an MCP entry.
type server struct {
	Command string   `json:"command" toml:"command" yaml:"command"`
	Args    []string `json:"args" toml:"args" yaml:"args"`
}

// foreign reports whether the entry is another program's that also goes by the name nexus.
func (s server) foreign() bool { return len(s.Args) == 0 || s.Args[0] != "mcp" }

var errNameTaken = errors.New("it has another MCP server named nexus; rename that one")

// servers reads the MCP entries of any host's file.
type servers struct {
	JSON  map[string]server `json:"mcpServers" toml:"-" yaml:"-"`
	Other map[string]server `json:"-" toml:"mcp_servers" yaml:"mcp_servers"`
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

func tomlServer(s server) editor {
	entry, _ := toml.Marshal(s) // strings always fit
	edit := block("# nexus connect: begin", "# nexus connect: end", "[mcp_servers.nexus]\n"+string(entry))
	return func(data []byte, on bool) ([]byte, error) {
		data, err := edit(data, on)
		if err == nil && on {
			if err = toml.Unmarshal(withoutBOM(data), &servers{}); err != nil {
				err = fmt.Errorf("it would not be valid TOML; if it has a nexus server of its own, take that out: %w", err)
			}
		}
		return data, err
	}
}

type handler struct {
	Type    string `json:"type" yaml:"-"`
	Matcher string `json:"-" yaml:"matcher,omitempty"`
	Command string `json:"command" yaml:"command"`
	Timeout int    `json:"timeout" yaml:"timeout"`
}

type hookGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// hookTimeout, in seconds, outlasts a wait for the vault's lock.
const hookTimeout = 60

func matcherFor(host, event string) string {
	if strings.Contains(strings.ToLower(event), "tool") {
		return matchers[host]
	}
	return ""
}

func isOurs(host, command string) bool { return strings.Contains(command, " hook "+host+" --agent ") }
