// Package lesson keeps corrections, and what worked or failed, where later work sees them.
package lesson

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/model/notekind"
	"nexus/internal/team/opsnote"
	"nexus/internal/text/filename"
	"nexus/internal/text/note"
	"nexus/vault"
)

// Status says whether a lesson still holds.
type Status string

// The statuses.
const (
	Active  Status = "active"
	Retired Status = "retired"
)

// Lesson is one of them.
type Lesson struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	Text string `json:"text"`
	// Wrong lists the phrases that must not come back.
	Wrong []string `json:"wrong"`
	// For and In narrow it to one agent or one folder.
	For    string `json:"for"`
	In     string `json:"in"`
	Pinned bool   `json:"pinned"`
	// Count is how often it had to be taught.
	Count   int    `json:"count"`
	Status  Status `json:"status"`
	Agent   string `json:"agent"`
	Updated string `json:"updated"`

	pinnedBy string
}

// Holds reports whether the lesson has not been retired.
func (l Lesson) Holds() bool { return l.Status != Retired }

// Concerns reports whether the lesson is for an agent.
func (l Lesson) Concerns(agent string) bool {
	return l.For == "" || l.For == agent || l.For == policy.Base(agent)
}

// Covers reports whether the lesson holds for a file.
func (l Lesson) Covers(file string) bool {
	if l.In == "" {
		return true
	}
	isThatPage := filename.Same(filename.TrimMD(file), filename.TrimMD(l.In))
	return isThatPage || filename.Under(file, l.In)
}

// All returns every lesson: the pinned first, then the most repeated, then the newest.
func All(snap *vault.Snapshot) []Lesson { return readAll(notekind.Lessons.In(snap)) }

// Corrections returns the lessons that hold and name a wrong phrase. It reads no other.
func Corrections(snap *vault.Snapshot) []Lesson {
	files := slices.DeleteFunc(notekind.Lessons.In(snap), func(f *vault.File) bool {
		return len(f.List("wrong")) == 0 || Status(f.Status()) == Retired
	})
	return readAll(files)
}

func readAll(files []*vault.File) []Lesson {
	all := make([]Lesson, len(files))
	for i, f := range files {
		all[i] = read(f)
	}
	slices.SortStableFunc(all, byImportance)
	return all
}

func byImportance(a, b Lesson) int {
	switch {
	case a.Pinned == b.Pinned:
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(b.Updated, a.Updated))
	case a.Pinned:
		return -1
	}
	return 1
}

func read(f *vault.File) Lesson {
	data, _ := f.Read() // lint reports a file that cannot be read
	body, _ := note.Body(data)
	count, _ := strconv.Atoi(f.Text("count"))
	return Lesson{
		ID:       opsnote.ID(f),
		Path:     f.Path,
		Text:     note.Unescape(strings.Join(strings.Fields(string(body)), " ")),
		Wrong:    append([]string{}, f.List("wrong")...),
		For:      f.Text("for"),
		In:       strings.Trim(f.Text("in"), "/"),
		Pinned:   strings.EqualFold(f.Text("pinned"), "true"),
		Count:    max(count, 1),
		Status:   cmp.Or(Status(f.Status()), Active),
		Agent:    f.Text("agent"),
		Updated:  f.Text("updated"),
		pinnedBy: f.Text("pinned_by"),
	}
}

// ListRequest asks for the lessons that hold, or for all.
type ListRequest struct {
	// For keeps those that concern one agent.
	For string `json:"for,omitempty"`
	All bool   `json:"all,omitempty"`
}

// List is a list of lessons.
type List struct {
	Lessons []Lesson `json:"lessons"`
}

// List returns them.
func (r ListRequest) List(snap *vault.Snapshot) (List, error) {
	lessons := slices.DeleteFunc(All(snap), func(l Lesson) bool { return !r.wants(l) })
	return List{lessons}, nil
}

func (r ListRequest) wants(l Lesson) bool {
	if r.For != "" && !l.Concerns(r.For) {
		return false
	}
	return r.All || l.Holds()
}
