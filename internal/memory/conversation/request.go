// Package conversation brings conversations into a vault as sources, with what they cost and what their host learnt.
package conversation

import (
	"slices"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/memory/record"
	"nexus/internal/storage/disk"
	"nexus/internal/text/moment"
	"nexus/internal/transcript"
	"nexus/vault"
)

// Request names what to import.
type Request struct {
	// Source is a file, a folder or a host's name.
	Source string
	// Since leaves out the conversations that had ended by then.
	Since string
	// Project chooses among a host's conversations. Those of an export, and one that is named alone, become its own.
	Project string
	// Memory also takes what a host has learnt, as records.
	Memory bool
	change.Options
}

// Imported is what an import brought in.
type Imported struct {
	Conversations []Stored `json:"conversations"`
	// Known counts the conversations that had nothing new.
	Known int `json:"known"`
	// LeftOut counts those that Since or Project did not choose.
	LeftOut int `json:"left_out"`
	// Redacted counts the credentials that were taken out.
	Redacted int                `json:"redacted"`
	Skipped  transcript.Skipped `json:"skipped"`
	// Readings counts the replies and totals that were new to usage.
	Readings int `json:"readings"`
	// Records are those made from a host's memory. MemoryFiles counts the files that Memory would take.
	Records     []*record.Record `json:"records,omitempty"`
	MemoryFiles int              `json:"memory_files,omitempty"`
}

// Stored is one new source.
type Stored struct {
	Path  string `json:"path"`
	Title string `json:"title"`
	Turns int    `json:"turns"`
	Date  string `json:"date"`
	// Continues is the source with the turn before its first.
	Continues string `json:"continues,omitempty"`
}

func (all *Imported) add(more Imported) {
	all.Conversations = append(all.Conversations, more.Conversations...)
	all.Known += more.Known
	all.Redacted += more.Redacted
	all.Readings += more.Readings
	all.Records = append(all.Records, more.Records...)
}

// Start checks a request, and lists the files that it names.
func (r Request) Start(snap *vault.Snapshot, now time.Time) (*Job, error) {
	since, err := moment.Parse(r.Since, now.In(snap.Schema.Location), moment.Ago)
	if err != nil {
		return nil, err
	}
	targets, err := r.targets()
	if err != nil {
		return nil, err
	}
	j := &Job{Request: r, since: since.Start, now: now, rules: snap.Schema, places: NewPlaces(snap, r.Project)}
	j.Imported.Conversations = []Stored{}
	for _, target := range targets {
		j.memories = append(j.memories, transcript.MemoryFiles(target)...)
		files, err := transcript.Files(target)
		if err != nil {
			return nil, err
		}
		j.files = append(j.files, slices.DeleteFunc(files, transcript.IsMemory)...)
	}
	j.isOneFile = storesOf(r.Source) == nil && !disk.IsFolder(targets[0])
	j.Memory = r.Memory || transcript.NamesMemory(targets[0])
	return j, nil
}

func storesOf(name string) []string {
	if h, err := host.Find(name); err == nil && h.Stores != nil {
		return h.Stores()
	}
	return nil
}

// Hosts lists those whose conversations can be imported.
func Hosts() []string { return host.NamesWhere(func(h *host.Host) bool { return h.Stores != nil }) }

func (r Request) targets() ([]string, error) {
	stores := storesOf(r.Source)
	if stores == nil {
		target := disk.FromTyped(r.Source)
		if !disk.Exists(target) {
			return nil, fault.New(fault.NotFound, "there is no file %s", target).
				WithHint("Give an export that you have downloaded, a transcript, a folder, or one of %s.",
					strings.Join(Hosts(), ", "))
		}
		return []string{target}, nil
	}
	present := slices.DeleteFunc(slices.Clone(stores), func(store string) bool { return !disk.Exists(store) })
	if len(present) == 0 {
		return nil, fault.New(fault.NotFound, "%s has no conversations in %s", r.Source, stores[0]).
			WithHint("If it keeps them elsewhere, give that file or folder.")
	}
	return present, nil
}
