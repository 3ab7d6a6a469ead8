package schema

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"nexus/internal/text/filename"
	"nexus/internal/text/moment"
)

func (p *parser) layout(n *yaml.Node) {
	l := &p.Layout
	p.keys(n, readers{
		"raw":          func(n *yaml.Node) { l.Raw = append(l.Raw, p.folders(n, p.visiblePath)...) },
		"wiki":         func(n *yaml.Node) { l.Wiki = append(l.Wiki, p.folders(n, p.visiblePathOrRoot)...) },
		"templates":    func(n *yaml.Node) { l.Templates = append(l.Templates, p.folders(n, p.visiblePath)...) },
		"ops":          func(n *yaml.Node) { l.Ops = p.folder(n) },
		"mocs":         func(n *yaml.Node) { l.Mocs = p.folder(n) },
		"projects":     func(n *yaml.Node) { l.Projects = p.folder(n) },
		"archive":      func(n *yaml.Node) { l.Archive = p.folder(n) },
		"briefings":    func(n *yaml.Node) { l.Briefings = p.folder(n) },
		"plans":        func(n *yaml.Node) { l.Plans = p.folder(n) },
		"journal":      func(n *yaml.Node) { l.Journal = p.folder(n) },
		"daily":        func(n *yaml.Node) { l.Daily = p.visiblePathOrRoot(n, p.text(n)) },
		"daily_format": func(n *yaml.Node) { l.DailyFormat = p.dailyFormat(n) },
		"index":        func(n *yaml.Node) { l.Index = p.markdownFile(n) },
		"log":          func(n *yaml.Node) { l.Log = p.markdownFile(n) },
	})
	p.complete()
	if l.Place(l.Log) != Log || l.Place(l.Index) != Index {
		p.fail(n, "the index and the log must be two files of their own, outside raw")
	}
}

func (p *parser) folder(n *yaml.Node) string { return p.visiblePath(n, p.text(n)) }

func (p *parser) folders(n *yaml.Node, read func(*yaml.Node, string) string) []string {
	folders := p.list(n)
	for i, text := range folders {
		folders[i] = read(n, text)
	}
	return folders
}

func (p *parser) markdownFile(n *yaml.Node) string {
	file := p.visiblePath(n, p.text(n))
	if !filename.IsNote(file) {
		p.fail(n, "%q is not a Markdown file", file)
	}
	return file
}

func (p *parser) visiblePathOrRoot(n *yaml.Node, text string) string {
	if cleanPath(text) == "." {
		return "."
	}
	return p.visiblePath(n, text)
}

func (p *parser) visiblePath(n *yaml.Node, text string) string {
	clean := cleanPath(text)
	if path.IsAbs(clean) || filename.Hidden(clean) || filename.Unportable(clean) != "" {
		p.fail(n, "%q is not a visible path inside the vault", clean)
	}
	return clean
}

func cleanPath(text string) string { return path.Clean(strings.ReplaceAll(text, `\`, "/")) }

func (p *parser) dailyFormat(n *yaml.Node) string {
	format := p.text(n)
	if !moment.Format(format).NamesADay() {
		p.fail(n, "%q does not name a day; write it as in Obsidian, such as YYYY-MM-DD", format)
	}
	return format
}
