package logfile

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"nexus/internal/text/note"
)

// Parse reads the entries of one log file in the order written, and skips every
// line that it does not know. Other tools' dates are taken to be in zone.
func Parse(text string, zone *time.Location) []Entry {
	p := parser{zone: zone, source: strings.TrimPrefix(text, "\uFEFF")}
	p.entries = make([]Entry, 0, strings.Count(text, "\n## ["))
	p.changes = make([]Change, 0, strings.Count(text, "\n- ")-min(cap(p.entries), strings.Count(text, "\n- ")))
	at := 0
	for line := range strings.Lines(p.source) {
		p.line(strings.TrimRight(line, " \t\r\n"), at)
		at += len(line)
	}
	p.finish(at)
	return p.entries
}

type parser struct {
	zone    *time.Location
	source  string
	entries []Entry
	changes []Change // every entry's, in one allocation

	open        *Entry
	start       int // of open, in source
	firstChange int
	bullet      bool // open is a foreign entry of one bullet
	quote       []string
	offset      *time.Location
	offsetText  string
}

var (
	foreignHeading = regexp.MustCompile(`^#{2,3} +\[?(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)[\d:]*)?\]?[\s—–:|-]*(.*)$`)
	foreignBullet  = regexp.MustCompile(`^[-*] +[\[*]*(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)[\d:]*)?[\]*]*[\s—–:|*-]+(.*)$`)
)

func (p *parser) line(line string, at int) {
	if line == "" {
		return
	}
	e := p.open
	if strings.HasPrefix(line, "##") {
		if len(line) > 16 && line[:4] == "## [" && line[14:16] == "] " {
			p.begin(at, line[4:14], "", line[16:], false)
		} else if m := foreignHeading.FindStringSubmatch(line); m != nil {
			p.begin(at, m[1], m[2], m[3], false)
		}
		return
	}
	item, isItem := strings.CutPrefix(line, "- ")
	switch {
	case e != nil && e.Foreign && !p.bullet:
		if isItem {
			p.meta(item)
		}
	case e != nil && !e.Foreign && line[0] == '>':
		p.quote = append(p.quote, note.Unescape(strings.TrimPrefix(line[1:], " ")))
	case e != nil && !e.Foreign && isItem && p.change(item):
	default:
		if m := foreignBullet.FindStringSubmatch(line); m != nil {
			p.begin(at, m[1], m[2], m[3], true)
		}
	}
}

// begin opens an entry. It counts as another tool's until its first bullet shows otherwise.
func (p *parser) begin(at int, date, clock, title string, bullet bool) {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return
	}
	p.finish(at)
	var hm time.Time
	if clock != "" {
		hm, _ = time.Parse("15:04", clock)
	}
	e := Entry{Foreign: true, Action: "note", Message: title,
		Time: time.Date(day.Year(), day.Month(), day.Day(), hm.Hour(), hm.Minute(), 0, 0, p.zone)}
	if action, message, ok := strings.Cut(title, " |"); ok && len(action) <= 30 {
		e.Action, e.Message = action, strings.TrimPrefix(message, " ")
	}
	p.entries = append(p.entries, e)
	p.open, p.start, p.firstChange, p.bullet = &p.entries[len(p.entries)-1], at, len(p.changes), bullet
}

func (p *parser) finish(at int) {
	e := p.open
	if e == nil {
		return
	}
	e.text = p.source[p.start:at]
	e.Changes = []Change{}
	if len(p.changes) > p.firstChange {
		e.Changes = p.changes[p.firstChange:len(p.changes):len(p.changes)]
	}
	switch {
	case e.Foreign:
		e.ID = digest(note.OneLine(e.text))
	case len(p.quote) > 0 && quotes(e.Message, p.quote[0]):
		e.Message = strings.Join(p.quote, "\n")
	}
	p.open, p.quote = nil, p.quote[:0]
}

// quotes tells the full text of a message from a remark that someone added.
func quotes(subject, firstLine string) bool {
	return strings.HasPrefix(note.OneLine(firstLine), strings.TrimSuffix(subject, "…"))
}

// meta reads the first bullet: "09:14:03+03:00 · claude-code · id `7f3a9c21e0b4` · …".
func (p *parser) meta(item string) {
	clock, rest, _ := strings.Cut(item, separator)
	agent, rest, _ := strings.Cut(rest, separator+"id ")
	id, rest, ok := cutCode(rest)
	if !ok || id == "" || len(clock) < len("15:04:05Z") {
		return
	}
	hms, err := time.Parse(time.TimeOnly, clock[:8])
	if err != nil {
		return
	}
	if p.offsetText != clock[8:] {
		t, err := time.Parse("Z07:00", clock[8:])
		if err != nil {
			return
		}
		_, seconds := t.Zone()
		p.offset, p.offsetText = time.FixedZone("", seconds), clock[8:]
	}
	e := p.open
	year, month, day := e.Time.Date()
	e.Time = time.Date(year, month, day, hms.Hour(), hms.Minute(), hms.Second(), 0, p.offset)
	e.ID, e.Agent, e.Foreign, e.Message = id, agent, false, note.Unescape(e.Message)
	for strings.HasPrefix(rest, separator) {
		key, _, _ := strings.Cut(rest[len(separator):], "`")
		var value string
		if value, rest, ok = cutCode(rest[len(separator)+len(key):]); !ok {
			return
		}
		switch key {
		case "project ":
			e.Project = value
		case "for ":
			e.For = value
		case "approved by ":
			e.ApprovedBy = value
		}
	}
}

func (p *parser) change(item string) bool {
	kind, rest, _ := strings.Cut(item, " ")
	c := Change{Kind: Kind(kind)}
	switch c.Kind {
	case Created, Changed, Moved, Removed, Accepted, Mended, Generated:
	case folderLine:
		return p.folder(rest)
	default:
		return false
	}
	var ok bool
	if c.Path, rest, ok = cutCode(rest); ok && c.Kind == Moved {
		c.From = c.Path
		c.Path, rest, ok = cutCode(strings.TrimPrefix(rest, arrow))
	}
	if !ok {
		return false
	}
	if revs, counts, ok := note.CutCode(strings.TrimPrefix(rest, " ")); ok {
		c.Old, c.New, _ = strings.Cut(revs, "..")
		if added, removed, ok := strings.Cut(strings.TrimPrefix(counts, " (+"), " -"); ok {
			c.Added, _ = strconv.Atoi(added)
			c.Removed, _ = strconv.Atoi(strings.TrimSuffix(removed, ")"))
		}
	}
	p.changes = append(p.changes, c)
	return true
}

func (p *parser) folder(text string) bool {
	from, rest, hasFrom := cutCode(text)
	to, _, hasTo := cutCode(strings.TrimPrefix(rest, arrow))
	if hasFrom && hasTo {
		p.open.Folders = append(p.open.Folders, Folder{from, to})
	}
	return hasFrom && hasTo
}
