package gitstore

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"nexus/internal/storage/disk"
)

// config holds the last value of each setting. In a key, all but a subsection is in lower case.
type config map[string]string

// isOn reads a setting that is off by default.
func (c config) isOn(key string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(c[key]))
}

// isOff reads a setting that is on by default.
func (c config) isOff(key string) bool {
	_, set := c[key]
	return set && !c.isOn(key)
}

// listedConfig reads the output of git config --list --null.
func listedConfig(listing []byte) config {
	c := config{}
	for setting := range strings.SplitSeq(strings.TrimSuffix(string(listing), "\x00"), "\x00") {
		key, value, hasValue := strings.Cut(setting, "\n")
		if !hasValue {
			value = "true"
		}
		c[key] = value
	}
	return c
}

// homeFolder is the one that git takes, which on Windows too is HOME where that is set.
func homeFolder() string {
	fallback, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), fallback)
}

// userFile returns where git looks by default for one of a user's files.
func userFile(name string) string {
	if base := os.Getenv("XDG_CONFIG_HOME"); base != "" {
		return filepath.Join(base, "git", name)
	}
	if homeFolder() == "" {
		return ""
	}
	return filepath.Join(homeFolder(), ".config", "git", name)
}

// expand resolves a path that a setting gives.
func expand(path, from string) string {
	if rest, atHome := strings.CutPrefix(path, "~/"); atHome {
		return filepath.Join(homeFolder(), rest)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(from, path)
}

// outerConfigFiles lists the system's and the user's, the weakest first.
func outerConfigFiles() (files []string) {
	if os.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		files = append(files, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, named := os.LookupEnv("GIT_CONFIG_GLOBAL"); named {
		return append(files, global)
	}
	if homeFolder() == "" {
		return files
	}
	return append(files, userFile("config"), filepath.Join(homeFolder(), ".gitconfig"))
}

// readConfig reads the settings from their files, for a machine that has no git to ask.
func (at folders) readConfig() (config, error) {
	c := config{}
	for _, file := range outerConfigFiles() {
		if err := c.include(file, 0); err != nil && !os.IsPermission(err) {
			return c, err
		}
	}
	err := c.include(filepath.Join(at.common, "config"), 0)
	if err == nil && c.isOn("extensions.worktreeconfig") {
		err = c.include(filepath.Join(at.dir, "config.worktree"), 0)
	}
	return c, err
}

const maxIncludeDepth = 10

func (c config) include(file string, depth int) error {
	text, _, err := disk.Read(file)
	if err != nil {
		return err
	}
	settings, err := parseConfig(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	for _, s := range settings {
		c[s.key] = s.value
		if s.key != "include.path" {
			continue
		}
		if depth == maxIncludeDepth {
			return fmt.Errorf("%s: its includes go in a circle", file)
		}
		if err := c.include(expand(s.value, filepath.Dir(file)), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// inQuotes quotes a text as git reads it, in a setting or in a list of paths.
func inQuotes(text string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	return `"` + escaper.Replace(text) + `"`
}

type setting struct{ key, value string }

var errConfigSyntax = errors.New("git could not read this line")

// parseConfig follows git-config(1). go-git's parser refuses a BOM, [branch.main] and more that git takes.
func parseConfig(text string) (settings []setting, err error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	text = strings.ReplaceAll(text, "\r\n", "\n") + "\n"
	section := ""
	rest := text
	for {
		rest = strings.TrimLeft(rest, " \t\r\n")
		line := rest
		switch {
		case rest == "":
			return settings, nil
		case rest[0] == '#' || rest[0] == ';':
			_, rest, _ = strings.Cut(rest, "\n")
		case rest[0] == '[':
			section, rest, err = cutSection(rest[1:])
		default:
			var s setting
			s, rest, err = cutSetting(rest)
			settings = append(settings, setting{section + "." + s.key, s.value})
		}
		if err != nil {
			before := text[:len(text)-len(line)]
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(before, "\n"), err)
		}
	}
}

const keyCharacters = "-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

func cutName(text, characters string) (name, rest string) {
	rest = strings.TrimLeft(text, characters)
	return strings.ToLower(text[:len(text)-len(rest)]), strings.TrimLeft(rest, " \t")
}

func cutSection(text string) (section, rest string, err error) {
	section, rest = cutName(text, keyCharacters+".")
	if strings.HasPrefix(rest, `"`) {
		subsection := []byte{'.'}
		at := 1
		for ; rest[at] != '"' && rest[at] != '\n'; at++ {
			if rest[at] == '\\' && rest[at+1] != '\n' {
				at++
			}
			subsection = append(subsection, rest[at])
		}
		section += string(subsection)
		rest = strings.TrimPrefix(rest[at:], `"`)
	}
	rest, closed := strings.CutPrefix(rest, "]")
	if !closed || section == "" {
		return "", "", errConfigSyntax
	}
	return section, rest, nil
}

func cutSetting(text string) (s setting, rest string, err error) {
	s.key, rest = cutName(text, keyCharacters)
	switch {
	case s.key != "" && rest[0] == '\n':
		s.value = "true"
	case s.key != "" && rest[0] == '=':
		s.value, rest, err = cutValue(rest[1:])
	default:
		err = errConfigSyntax
	}
	return s, rest, err
}

func cutValue(text string) (value, rest string, err error) {
	var out []byte
	kept := 0 // which leaves out the spaces at the end
	quoted := false
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\n' && quoted:
			return "", "", errConfigSyntax
		case !quoted && (c == '\n' || c == '#' || c == ';'):
			return string(out[:kept]), text[at:], nil
		case !quoted && (c == ' ' || c == '\t'):
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			out = append(out, c)
		case text[at+1] == '\n':
			at++
		case strings.IndexByte(`ntb"\`, text[at+1]) >= 0:
			escaped, _, _, _ := strconv.UnquoteChar(text[at:], '"') // it is one of Go's too
			out = append(out, byte(escaped))
			at++
		default:
			return "", "", errConfigSyntax
		}
		kept = len(out)
	}
	return string(out[:kept]), "", nil
}
