package logfile

import (
	"strconv"
	"strings"
	"time"

	"nexus/internal/text/lazy"
	"nexus/internal/text/note"
)

// Parse reads the entries of one log file in the order written, and skips every
// line that it does not know. Other tools' dates are taken to be in zone.
func Parse(text string, zone *time.Location) []Entry {
	p := parser{zone: zone, source: strings.TrimPrefix(text, "\uFEFF")}
	p.entries = make([]Entry, 0, strings.Count(text, "\n## ["))
	bullets := strings.Count(text, "\n- ")
	p.changes = make([]Change, 0, max(0, bullets-cap(p.entries))) // an entry's first bullet is no change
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
	shape       shape // of open
	quote       []string
	offset      *time.Location
	offsetText  string
}

// shape is what an entry starts with.
type shape uint8

const (
	underHeading shape = iota
	oneBullet          // which only other tools write
)

const dateAndClock = `(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)[\d:]*)?`

var (
	foreignHeading = lazy.Regexp(`^#{2,3} +\[?` + dateAndClock + `\]?[\s—–:|-]*(.*)$`)
	foreignBullet  = lazy.Regexp(`^[-*] +[\[*]*` + dateAndClock + `[\]*]*[\s—–:|*-]+(.*)$`)
)

func (p *parser) line(line string, at int) {
	if line == "" {
		return
	}
	if strings.HasPrefix(line, "##") {
		p.heading(line, at)
		return
	}
	if p.open != nil && p.continues(line) {
		return
	}
	if m := foreignBullet.FindStringSubmatch(line); m != nil {
		p.begin(at, m[1], m[2], m[3], oneBullet)
	}
}

// heading spares Nexus's own headings the regexp.
func (p *parser) heading(line string, at int) {
	if len(line) > 16 && line[:4] == "## [" && line[14:16] == "] " {
		p.begin(at, line[4:14], "", line[16:], underHeading)
		return
	}
	if m := foreignHeading.FindStringSubmatch(line); m != nil {
		p.begin(at, m[1], m[2], m[3], underHeading)
	}
}

// continues reads a line into the open entry, and reports whether it belongs there.
func (p *parser) continues(line string) bool {
	item, isItem := strings.CutPrefix(line, "- ")
	switch {
	case p.shape == oneBullet:
		return false
	case p.open.Foreign:
		if isItem {
			p.meta(item)
		}
		return true
	case line[0] == '>':
		p.quote = append(p.quote, note.Unescape(strings.TrimPrefix(line[1:], " ")))
		return true
	}
	return isItem && p.change(item)
}

// begin opens an entry. It counts as another tool's until its first bullet shows otherwise.
func (p *parser) begin(at int, date, clock, title string, shape shape) {
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return
	}
	p.finish(at)
	var hm time.Time
	if clock != "" {
		hm, _ = time.Parse("15:04", clock)
	}
	when := time.Date(day.Year(), day.Month(), day.Day(), hm.Hour(), hm.Minute(), 0, 0, p.zone)
	e := Entry{Foreign: true, Action: "note", Message: title, Time: when}
	if action, message, ok := strings.Cut(title, " |"); ok && len(action) <= 30 {
		e.Action = action
		e.Message = strings.TrimPrefix(message, " ")
	}
	p.entries = append(p.entries, e)
	p.open = &p.entries[len(p.entries)-1]
	p.start = at
	p.firstChange = len(p.changes)
	p.shape = shape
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
	p.open = nil
	p.quote = p.quote[:0]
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
		p.offset = time.FixedZone("", seconds)
		p.offsetText = clock[8:]
	}
	e := p.open
	year, month, day := e.Time.Date()
	e.Time = time.Date(year, month, day, hms.Hour(), hms.Minute(), hms.Second(), 0, p.offset)
	e.ID = id
	e.Agent = agent
	e.Foreign = false
	e.Message = note.Unescape(e.Message)
	e.readLabels(rest)
}

// readLabels reads what follows the id: " · project `atlas` · for `codex`".
func (e *Entry) readLabels(rest string) {
	for strings.HasPrefix(rest, separator) {
		rest = rest[len(separator):]
		key, _, _ := strings.Cut(rest, "`")
		value, after, ok := cutCode(rest[len(key):])
		if !ok {
			return
		}
		rest = after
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
	c.Path, rest, ok = cutCode(rest)
	if ok && c.Kind == Moved {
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
	if !hasFrom || !hasTo {
		return false
	}
	p.open.Folders = append(p.open.Folders, Folder{from, to})
	return true
}
