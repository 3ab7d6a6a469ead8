package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"nexus/internal/storage/local"
	"nexus/internal/text/words"

	"go.yaml.in/yaml/v3"
)

//go:embed projects prompts
var builtIn embed.FS

// project is months of one team's records, and the questions that are asked at the end.
type project struct {
	name      string
	Project   string
	Events    []event
	Questions []question
	// Prompts are in sets, by name.
	Prompts map[string][]prompt
	// foreign are proposals that were written for other projects.
	foreign []prompt
}

// event is a record, or with Forgets the end of one.
type event struct {
	Day      int
	Key      string
	As, Text string
	// Subject is the same for the records that a reader would want to see together.
	Subject string
	// Reverses is the key of a record that this one outdates. Only if Linked is Nexus told so.
	Reverses string
	Linked   bool
	Forgets  string
}

type question struct {
	// Translated asks the same in the other language.
	Ask, Translated string
	// Answers is the key of the record that should come first.
	Answers string
}

// readProjects reads files, or with none the projects that are built in.
func readProjects(files []string) (projects []project, err error) {
	read := os.ReadFile
	if len(files) == 0 {
		read = builtIn.ReadFile
		files, _ = fs.Glob(builtIn, "projects/*.yaml") // the pattern is sound
	}
	for _, file := range files {
		data, err := read(file)
		if err != nil {
			return nil, err
		}
		p := project{name: strings.TrimSuffix(filepath.Base(file), ".yaml")}
		if err := yaml.Unmarshal(data, &p); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if err := p.readPrompts(); err != nil {
			return nil, err
		}
		projects = append(projects, p)
	}
	return projects, nil
}

// readPrompts adds the built-in ones for a project of its name. Each set is a folder.
func (p *project) readPrompts() error {
	files, _ := fs.Glob(builtIn, "prompts/*/*.yaml") // the pattern is sound
	for _, file := range files {
		var prompts []prompt
		data, _ := builtIn.ReadFile(file) // it was just listed
		if err := yaml.Unmarshal(data, &prompts); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if path.Base(file) == p.name+".yaml" {
			local.Put(&p.Prompts, path.Base(path.Dir(file)), prompts)
		} else {
			p.takeForeign(prompts)
		}
	}
	return nil
}

// takeForeign takes every fifth of another project's prompts, if it proposes something in this one's language.
func (p *project) takeForeign(prompts []prompt) {
	isRussian := len(p.Events) > 0 && words.Cyrillic(p.Events[0].Text)
	for i, other := range prompts {
		if i%5 == 0 && other.Touches != "" && words.Cyrillic(other.Say) == isRussian {
			p.foreign = append(p.foreign, other)
		}
	}
}
