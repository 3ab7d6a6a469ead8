package hosts

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/model/discover"
	"nexus/internal/service"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/local"
)

//go:embed skill.md
var skill string

const instructions = "## Shared memory\n" +
	"The team's memory is a Nexus vault. Use the tools of the `nexus` MCP server, or the `nexus` command.\n" +
	"Start with `context`. Before you decide or investigate something, `search` for it: it may have been settled or tried.\n" +
	"When corrected, add a `lesson`. Before you stop, leave a `handoff`.\n"

// Connection is one host set up as one agent in one folder.
type Connection struct {
	Host    string `json:"host"`
	Dir     string `json:"dir"`
	Agent   string `json:"agent"`
	Project string `json:"project,omitempty"`
	// Config is Hermes's own file, when it is to be edited.
	Config string `json:"config,omitempty"`
}

// Connections are those made from this clone.
const Connections = local.File[[]Connection]("connections")

// Request is what connect and disconnect are given.
type Request struct {
	Host, Dir, Program string
	// Home allows an edit of Hermes's configuration, and Profile picks whose.
	Home    bool
	Profile string
	DryRun  bool
}

// Outcome is what connect or disconnect changed, and what is left for the user to do.
type Outcome struct {
	Connection
	Files []string `json:"files"`
	Diff  string   `json:"diff,omitempty"`
	Notes []string `json:"notes"`
}

func hermesHome(profile string) (string, error) {
	home, err := os.UserHomeDir()
	dir := filepath.Join(home, ".hermes")
	if runtime.GOOS == "windows" && !disk.Exists(dir) {
		dir = filepath.Join(os.Getenv("LOCALAPPDATA"), "hermes")
	}
	if dir = cmp.Or(os.Getenv("HERMES_HOME"), dir); profile != "" && profile != "default" {
		if !filepath.IsLocal(profile) || strings.ContainsAny(profile, `/\`) {
			return "", fault.New(fault.Usage, "%q is not a profile's name", profile)
		}
		dir = filepath.Join(dir, "profiles", profile)
	}
	return filepath.Join(dir, "config.yaml"), err
}

func (r Request) connection(s *service.Service) (c Connection, err error) {
	c = Connection{Host: r.Host, Dir: s.Root, Project: s.Project, Agent: cmp.Or(s.Agent, strings.TrimSuffix(strings.ToLower(r.Profile), "default"), r.Host)}
	if !slices.Contains(Names, r.Host) {
		return c, fault.New(fault.Usage, "the host %q is none of %s", r.Host, strings.Join(Names, ", "))
	} else if (r.Home || r.Profile != "") && r.Host != Hermes {
		return c, fault.New(fault.Usage, "only hermes keeps its configuration in the home folder")
	}
	if r.Dir != "" {
		if c.Dir, err = filepath.Abs(disk.Native(r.Dir)); err == nil {
			c.Dir, err = filepath.EvalSymlinks(c.Dir)
		}
		if err != nil {
			return c, fault.New(fault.NotFound, "there is no folder %s", r.Dir)
		}
	}
	if r.Home || r.Profile != "" {
		c.Config, err = hermesHome(r.Profile)
	}
	return c, err
}

// serverFile returns the file with the host's MCP entry, which for Hermes may be none.
func (c Connection) serverFile() string {
	if name := map[string]string{ClaudeCode: ".mcp.json", Codex: ".codex/config.toml", Antigravity: ".agents/mcp_config.json"}[c.Host]; name != "" {
		return filepath.Join(c.Dir, name)
	}
	return c.Config
}

// Server returns the MCP command as the host's file has it now, or nil if the host was given none.
func (c Connection) Server() ([]string, error) {
	if c.serverFile() == "" {
		return nil, nil
	}
	data, err := os.ReadFile(c.serverFile())
	var all servers
	if decode := map[string]func([]byte, any) error{".json": json.Unmarshal, ".toml": toml.Unmarshal, ".yaml": yaml.Unmarshal}; err == nil {
		err = decode[filepath.Ext(c.serverFile())](withoutBOM(data), &all)
	}
	for _, entry := range []server{all.JSON["nexus"], all.Other["nexus"]} {
		if entry.Command != "" {
			return append([]string{entry.Command}, entry.Args...), nil
		}
	}
	return nil, cmp.Or(err, error(fault.New(fault.NotFound, "%s has no nexus server", c.serverFile())))
}

// files returns the editor of each file that the connection needs, by absolute path.
func (c Connection) files(vault, program string) map[string]editor {
	identity := []string{"--agent", c.Agent, "--vault", filepath.ToSlash(vault)}
	if c.Project != "" {
		identity = append(identity, "--project", c.Project)
	}
	mcp := server{program, append([]string{"mcp"}, identity...)}
	hook := shellquote.Join(append([]string{filepath.ToSlash(program), "hook", c.Host}, identity...)...)
	files := map[string]editor{}
	in := func(name string, e editor) { files[filepath.Join(c.Dir, name)] = e }
	marked := func(text string) editor {
		return block("<!-- nexus connect: begin -->", "<!-- nexus connect: end -->", text)
	}
	guide, skills := "AGENTS.md", ".agents"
	switch c.Host {
	case ClaudeCode:
		guide, skills, files[c.serverFile()] = "CLAUDE.md", ".claude", jsonServer(mcp)
		in(".claude/settings.json", jsonHooks(c.Host, hook))
	case Codex:
		files[c.serverFile()] = tomlServer(mcp)
		in(".codex/hooks.json", jsonHooks(c.Host, hook))
	case Antigravity:
		files[c.serverFile()] = jsonServer(mcp)
	case Hermes:
		if files[c.Config] = hermesConfig(mcp, hook); disk.Exists(filepath.Join(c.Dir, ".hermes.md")) { // which hides AGENTS.md
			in(".hermes.md", marked(instructions))
		}
	}
	in(skills+"/skills/nexus/SKILL.md", whole(skill))
	if c.Dir != vault {
		pointer, _ := json.Marshal(discover.Pointer{Vault: vault, Project: c.Project}) // strings always fit
		in(discover.PointerFile, whole(string(pointer)+"\n"))
		in(guide, marked(instructions))
	} else if c.Host == ClaudeCode && !linked(filepath.Join(c.Dir, guide), filepath.Join(c.Dir, "AGENTS.md")) {
		in(guide, marked("@AGENTS.md\n"))
	}
	return files
}

func linked(a, b string) bool { return resolved(a) == resolved(b) }

func resolved(path string) string {
	real, _ := filepath.EvalSymlinks(path)
	return cmp.Or(real, path)
}

// Connect sets a host up, or with on false takes that back.
func Connect(s *service.Service, r Request, on bool) (Outcome, error) {
	c, err := r.connection(s)
	out := Outcome{Connection: c, Files: []string{}, Notes: []string{}}
	if err != nil {
		return out, err
	}
	if on {
		if err := s.Known(c.Agent); err != nil {
			return out, err
		}
	}
	others, err := Connections.Read(s.Root)
	if err != nil {
		return out, err
	}
	same := func(o Connection) bool {
		return o.Host == c.Host && (o.Dir == c.Dir && (o.Config == c.Config || on && o.Config == "") || o.Config != "" && o.Config == c.Config)
	}
	files := c.files(s.Root, r.Program)
	if printed := files[""]; printed != nil && on {
		snippet, _ := printed(nil, true) // an empty file takes any entry
		out.Notes = append(out.Notes, "Hermes reads its servers and hooks from its own config.yaml. Pass --home to have this added there:\n\n"+string(snippet))
	}
	delete(files, "")
	if !on {
		keepShared(files, c, slices.DeleteFunc(others, same), s.Root)
	}
	if err := out.write(s, files, on, r.DryRun); err != nil || r.DryRun {
		return out, err
	}
	if on {
		out.Notes = append(out.Notes, c.advice()...)
	}
	return out, Connections.Update(s.Root, func(all *[]Connection) error {
		if *all = slices.DeleteFunc(*all, same); on {
			*all = append(*all, c)
		}
		return nil
	})
}

// keepShared spares the files that another host in the folder still needs.
func keepShared(files map[string]editor, c Connection, others []Connection, vault string) {
	for _, host := range Names {
		if command, _ := (Connection{Host: host, Dir: c.Dir}).Server(); command != nil && host != c.Host {
			others = append(others, Connection{Host: host, Dir: c.Dir})
		}
	}
	for _, other := range others {
		for needed := range other.files(vault, "") {
			maps.DeleteFunc(files, func(file string, _ editor) bool { return linked(file, needed) })
		}
	}
}

func (c Connection) advice() (notes []string) {
	if note := map[string]string{
		ClaudeCode: "Claude Code asks once whether to trust the nexus server.",
		Codex:      "Codex skips new hooks until you trust them in /hooks, and reads .codex only in a trusted project.",
		Hermes:     "Hermes asks once before it runs each hook.",
	}[c.Host]; note != "" {
		notes = append(notes, note)
	}
	if c.Agent == ClaudeCode && c.Project == "" {
		notes = append(notes, "With no --project, zones that name {project} allow nothing.")
	}
	return append(notes, "nexus doctor checks the connection.")
}

// write works out every file before it writes any. Those in the vault go in as one entry.
func (out *Outcome) write(s *service.Service, files map[string]editor, on, dryRun bool) error {
	inside, outside := map[string]func([]byte) ([]byte, error){}, map[string][]byte{}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		before, exists, err := disk.Read(file)
		if err != nil {
			return err
		}
		after, err := files[file](before, on)
		if err != nil {
			return fault.New(fault.Invalid, "cannot edit %s: %v", file, err).WithHint("Nothing was changed.")
		}
		if bytes.Equal(before, after) && (exists || after == nil) {
			continue
		}
		name := filepath.ToSlash(strings.TrimPrefix(file, out.Dir+string(filepath.Separator)))
		out.Files = append(out.Files, file)
		if dryRun {
			out.Diff += change.Diff(name, name, before, after)
		} else if within(s.Root, resolved(file)) {
			inside[file] = func(data []byte) ([]byte, error) { return files[file](data, on) }
		} else {
			outside[file] = after
		}
	}
	if len(inside) > 0 {
		if err := s.Configure(map[bool]string{true: "connect", false: "disconnect"}[on], out.Host, inside); err != nil {
			return err
		}
	}
	for file, data := range outside {
		var err error
		if data == nil {
			err = disk.Remove(resolved(file))
		} else {
			err = disk.Write(resolved(file), data, 0o666)
		}
		if err != nil {
			return err
		}
	}
	for _, file := range out.Files {
		for dir := filepath.Dir(file); !on && !dryRun && len(dir) > len(out.Dir) && strings.HasPrefix(dir, out.Dir) && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir) // Remove takes only a folder that is empty
		}
	}
	return nil
}
