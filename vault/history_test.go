package vault_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/logfile"
	"nexus/vault"
)

func march(day int) time.Time { return time.Date(2026, 3, day, 9, 0, 0, 0, time.UTC) }

// loggedVault has two entries in an archive and two in the live log, which also repeats an archived one.
func loggedVault(t *testing.T) *vault.Vault {
	t.Helper()
	add := func(log []byte, id string, day int) []byte {
		entry := vault.Entry{ID: id, Time: march(day), Agent: "hermes", Action: "say", Message: "Hello"}
		return logfile.Append(log, &entry)
	}
	full := add(nil, "aaaa11111111", 1)
	full = add(full, "bbbb11111111", 2)
	archive, live := logfile.Rotate(full, "logs", march(2))
	live = add(live, "bbbb11111111", 2)
	live = add(live, "bbbb22222222", 20)
	live = add(live, "cccc11111111", 21)
	return vaultWith(t, files{archive: string(full), "log.md": string(live)})
}

func idsOf(entries []vault.Entry) (ids []string) {
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return ids
}

func TestHistoryHasEachEntryOnceInTheOrderWritten(t *testing.T) {
	t.Parallel()
	entries, err := loggedVault(t).History(time.Time{})
	want := []string{"aaaa11111111", "bbbb11111111", "bbbb22222222", "cccc11111111"}
	if got := idsOf(entries); err != nil || !slices.Equal(got, want) {
		t.Errorf("the history is %q, %v, want %q", got, err, want)
	}
}

func TestLatestGivesTheLastThatAreKeptOldestFirst(t *testing.T) {
	t.Parallel()
	v := loggedVault(t)
	keep := func(e *vault.Entry) bool { return strings.HasSuffix(e.ID, "1") }
	for n, want := range map[int][]string{
		1: {"cccc11111111"},
		2: {"bbbb11111111", "cccc11111111"},
		9: {"aaaa11111111", "bbbb11111111", "cccc11111111"},
		0: {"aaaa11111111", "bbbb11111111", "cccc11111111"},
	} {
		entries, err := v.Latest(n, keep)
		if got := idsOf(entries); err != nil || !slices.Equal(got, want) {
			t.Errorf("the latest %d are %q, %v, want %q", n, got, err, want)
		}
	}
}

func TestAnEntryIsFoundByTheStartOfItsID(t *testing.T) {
	t.Parallel()
	v := loggedVault(t)
	for typed, want := range map[string]string{
		"cccc11111111": "cccc11111111",
		"aaaa11111111": "aaaa11111111", // in the archive
		"aaaa":         "aaaa11111111",
		" `CCCC1` ":    "cccc11111111",
		"bbbb1":        "bbbb11111111", // in both files
		"bbbb":         "usage",        // the start of two
		"aaa":          "not_found",    // too short
		"dddd":         "not_found",
		"":             "not_found",
	} {
		id := ""
		entry, err := v.FindEntry(typed)
		if entry != nil {
			id = entry.ID
		}
		if got := outcome(id, err); got != want {
			t.Errorf("FindEntry(%q) gives %s (%v), want %s", typed, got, err, want)
		}
	}
}

func TestHistoryNamesAnArchiveFolderThatCannotBeListed(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{})
	symlink(t, "logs", filepath.Join(v.Root, "logs")) // a loop stops even root
	const want = "the folder logs cannot be read"
	if _, err := v.History(time.Time{}); !fault.Is(err, fault.Failed) || !strings.Contains(err.Error(), want) {
		t.Errorf("History gives %v, want a failure with %q", err, want)
	}
}
