// Package synth writes large made-up vaults for the benchmark and for tests.
// One seed always gives the same files.
package synth

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nexus/internal/logfile"
	"nexus/internal/note"
)

// NoteBytes is about how long each note is.
const NoteBytes = 4096

// language is a vocabulary in the order of frequency: real function words, then
// made-up stems with real endings, drawn by Zipf's law as words of real text are.
type language struct {
	common, stems, endings []string
	zipf                   *rand.Zipf
}

func newLanguage(r *rand.Rand, common, consonants, vowels, endings string) *language {
	l := &language{common: strings.Fields(common), endings: strings.Split(endings, ","), stems: make([]string, 40_000)}
	pick := func(letters string) string { all := strings.Fields(letters); return all[r.IntN(len(all))] }
	for i := range l.stems {
		for range 2 + r.IntN(2) {
			l.stems[i] += pick(consonants) + pick(vowels)
		}
		l.stems[i] += pick(consonants)
	}
	l.zipf = rand.NewZipf(r, 1.1, 2.7, uint64(len(l.common)+len(l.stems)-1))
	return l
}

func (l *language) word(r *rand.Rand) string {
	rank := int(l.zipf.Uint64())
	if rank < len(l.common) {
		return l.common[rank]
	}
	return l.stems[rank-len(l.common)] + l.endings[r.IntN(len(l.endings))]
}

// Vault makes the notes of one vault.
type Vault struct {
	// Pages and Sources are the paths of its notes.
	Pages, Sources []string

	r                *rand.Rand
	english, russian *language
	now              time.Time
}

var kinds = []struct{ folder, name string }{{"concepts", "concept"}, {"entities", "entity"}, {"queries", "query"}, {"decisions", "decision"}}

var agents = []string{"hermes", "claude-code", "codex", "antigravity"}

// Projects is how many an ordinary vault has.
const Projects = 20

// New plans a vault of n notes, a tenth of them sources and a quarter in Russian. At most a tenth are projects.
func New(n, projects int, now time.Time) *Vault {
	r := rand.New(rand.NewPCG(1, 2))
	v := &Vault{r: r, now: now,
		english: newLanguage(r, "the of and to a in is that for it with as on by this be are from or not we at which an have but can when how what",
			"b c d f g h l m n p r s t v w st tr pl gr ch", "a e i o u ea", ",,,,s,ed,ing"),
		russian: newLanguage(r, "и в не на что с по как это а для из к но от мы при или если когда у же за то",
			"б в г д з к л м н п р с т ст пр тр ч", "а е и о у я", ",а,ы,ом,ами,ах,ой,е")}
	for i := range n {
		name := fmt.Sprintf("%s-%d.md", v.english.stems[(200+i)%len(v.english.stems)], i)
		switch {
		case i < min(projects, n/10):
			v.Pages = append(v.Pages, "wiki/projects/"+name)
		case i%10 == 9:
			v.Sources = append(v.Sources, "raw/2025-01-01-"+name)
		default:
			v.Pages = append(v.Pages, "wiki/"+kinds[i%len(kinds)].folder+"/"+name)
		}
	}
	return v
}

// Words returns n English words that are neither very common nor very rare.
func (v *Vault) Words(n int) (words []string) {
	for range n {
		words = append(words, v.english.stems[100+v.r.IntN(2000)])
	}
	return words
}

// Name returns what a link calls a page.
func Name(path string) string { return strings.TrimSuffix(filepath.Base(path), ".md") }

func (v *Vault) sentence(l *language, n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = l.word(v.r)
	}
	return strings.Join(words, " ")
}

func (v *Vault) body(title string, l *language, links bool) string {
	var out strings.Builder
	out.WriteString("# " + title + "\n")
	for paragraph := 0; out.Len() < NoteBytes-400; paragraph++ {
		if out.WriteString("\n"); paragraph%3 == 2 {
			out.WriteString("## " + v.sentence(l, 3) + "\n")
		}
		for range 2 + v.r.IntN(3) {
			out.WriteString(v.sentence(l, 8+v.r.IntN(12)) + ". ")
		}
		if links { // early pages become hubs
			out.WriteString("[[" + Name(v.Pages[int(math.Pow(v.r.Float64(), 2)*float64(len(v.Pages)))]) + "]]")
		}
		out.WriteString("\n")
	}
	return out.String()
}

// WriteNotes writes the notes under root.
func (v *Vault) WriteNotes(root string) error {
	for i, path := range slices.Concat(v.Pages, v.Sources) {
		l := v.english
		if v.r.IntN(4) == 0 {
			l = v.russian
		}
		title := l.stems[v.r.IntN(len(l.stems))] + " " + l.stems[v.r.IntN(len(l.stems))]
		text := v.body(title, l, i < len(v.Pages))
		if i < len(v.Pages) {
			kind, day := "project", v.now.AddDate(0, 0, -v.r.IntN(400)).Format(time.DateOnly)
			for _, k := range kinds {
				if strings.HasPrefix(path, "wiki/"+k.folder) {
					kind = k.name
				}
			}
			text = fmt.Sprintf("---\ntitle: %s\ncreated: %s\nupdated: %[2]s\ntype: %s\nstatus: active\ntags: [%s]\nsources: [%s]\nagent: %s\nsummary: %q\n---\n%s",
				title, day, kind, v.english.stems[v.r.IntN(50)], v.Sources[v.r.IntN(len(v.Sources))], agents[i%len(agents)], v.sentence(l, 10), text)
		}
		if err := write(root, path, []byte(text)); err != nil {
			return err
		}
	}
	return nil
}

// WriteLog writes n entries of the past year into the log's archives.
func (v *Vault) WriteLog(root string, n int) error {
	log := []byte("# Log\n")
	for i := range n {
		e := &logfile.Entry{ID: fmt.Sprintf("%012x", v.r.Uint64()>>16), Time: v.now.Add(-time.Duration(n-i) * (365 * 24 * time.Hour / time.Duration(n))).Truncate(time.Second),
			Agent: agents[v.r.IntN(len(agents))], Action: "edit", Message: v.sentence(v.english, 6), Project: Name(v.Pages[v.r.IntN(Projects)]),
			Changes: []logfile.Change{{Kind: logfile.Changed, Path: v.Pages[v.r.IntN(len(v.Pages))], Old: note.Rev(fmt.Append(nil, i)), New: note.Rev(fmt.Append(nil, i+1)), Added: 2}}}
		if log = append(append(log, '\n'), e.Format()...); len(log) > logfile.MaxBytes || i == n-1 {
			archive, _ := logfile.Rotate(log, "logs", e.Time)
			if err := write(root, archive, log); err != nil {
				return err
			}
			log = []byte("# Log\n")
		}
	}
	return nil
}

func write(root, path string, data []byte) error {
	file := filepath.Join(root, path)
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}
