package transcript

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"nexus/internal/storage/disk"
	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// Memory is one of the files in which a host keeps what it has learnt.
type Memory struct {
	Origin Origin
	// Folder is where the host worked when it learnt that, if it keeps each folder's apart.
	File, Folder string
	Items        []string
}

// memoryOrigins are the hosts by the name of the folder that has their memory.
var memoryOrigins = map[string]Origin{"memory": ClaudeCode, "memories": Hermes}

// IsMemory reports whether a file is named and placed as a host's memory is.
func IsMemory(file string) bool {
	isNamedSo := filepath.Base(file) == "MEMORY.md" || filepath.Base(file) == "USER.md"
	return isNamedSo || filename.IsNote(file) && memoryOrigins[filepath.Base(filepath.Dir(file))] != ""
}

// NamesMemory reports whether a path is that of such a file, or of a folder of them.
func NamesMemory(target string) bool {
	return IsMemory(target) || memoryOrigins[filepath.Base(target)] != ""
}

// MemoryFiles returns those at or under a path. Beside a database they are in its folder.
func MemoryFiles(target string) (files []string) {
	if filepath.Base(target) == "state.db" {
		target = filepath.Join(filepath.Dir(target), "memories")
	}
	root, _ := filepath.EvalSymlinks(target)
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error { // what cannot be listed has none
		if err == nil && entry.Type().IsRegular() && IsMemory(file) {
			files = append(files, file)
		}
		return nil
	})
	return files
}

// ReadMemory reads one such file.
func ReadMemory(ctx context.Context, file string) (Memory, error) {
	m := Memory{File: file, Origin: cmp.Or(memoryOrigins[filepath.Base(filepath.Dir(file))], Hermes)}
	content, err := os.Open(file)
	if err != nil {
		return m, err
	}
	defer content.Close()
	text, err := note.ReadText(content, note.MaxBytes)
	if m.Origin == ClaudeCode {
		m.Folder = folderOfProject(ctx, filepath.Dir(filepath.Dir(file)))
	}
	m.Items = memoryItems(note.Tidy(text), m.Origin)
	return m, err
}

// folderOfProject asks a transcript, since the name of Claude Code's own folder has dashes for dots and slashes alike.
func folderOfProject(ctx context.Context, project string) (folder string) {
	r := Reader{Take: func(c *Conversation) error {
		folder = c.Folder
		return nil
	}}
	for _, name := range disk.List(project) {
		if folder == "" && isJSON(name) {
			_ = r.ReadFile(ctx, filepath.Join(project, name)) // another may tell
		}
	}
	if name := filepath.Base(project); folder == "" && strings.Contains(name, "-") {
		return strings.ReplaceAll(name, "-", "/")
	}
	return folder
}

func memoryItems(text string, origin Origin) []string {
	body, _ := note.Body([]byte(text))
	fields, _ := note.ParseFields([]byte(text))
	switch {
	case len(fields) > 0: // a file for one thing
		return []string{cmp.Or(strings.TrimSpace(string(body)), fields.Text("description"))}
	case strings.Contains(text, "\n§\n"), origin == Hermes && !strings.HasPrefix(text, "#"):
		return strings.Split(text, "\n§\n")
	}
	return listedItems(text)
}

var (
	itemStart = lazy.Regexp(`^(?:[-*+]|\d+[.)]) +`)
	// pointer is a line of the index, which only leads to another file.
	pointer = lazy.Regexp(`^\[[^\]]*\]\([^):]*\.md\)`)
)

// listedItems returns each paragraph and each item of a list, led by the heading of its section.
func listedItems(text string) (items []string) {
	var section string
	isOpen, isCode := false, false
	for line := range strings.SplitSeq(text, "\n") {
		words := itemStart.ReplaceAllString(line, "")
		isFence := strings.HasPrefix(strings.TrimSpace(line), "```")
		goesOn := isFence || isCode || isOpen && words == line && line != "" && line[0] != '#'
		isCode = isCode != isFence
		switch {
		case goesOn && len(items) > 0:
			items[len(items)-1] += "\n" + line
		case strings.HasPrefix(line, "##"):
			section = strings.TrimLeft(line, "# ") + ": "
			isOpen = false
		case line == "", line[0] == '#', pointer.MatchString(words):
			isOpen = false
		default:
			items = append(items, section+words)
			isOpen = true
		}
	}
	return items
}
