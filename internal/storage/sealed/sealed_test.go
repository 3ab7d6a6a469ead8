package sealed

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var kind = Kind{'t', 'e', 's', 't'}

func written(t *testing.T) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "file")
	if err := Write(path, kind, []byte("first"), bytes.Repeat([]byte("second"), 100)); err != nil {
		t.Fatal(err)
	}
	data, _ = os.ReadFile(path)
	return path, data
}

func TestWhatHappenedToAFileIsNamed(t *testing.T) {
	cases := map[string]struct {
		change func([]byte) []byte
		want   error
	}{
		"copied":      {func(data []byte) []byte { return data }, nil},
		"empty":       {func([]byte) []byte { return nil }, ErrCut},
		"cut":         {func(data []byte) []byte { return data[:300] }, ErrCut},
		"changed":     {func(data []byte) []byte { return slices.Replace(data, 200, 201, '!') }, ErrDamaged},
		"no sections": {func(data []byte) []byte { return slices.Concat(data[:12], make([]byte, 52)) }, ErrOtherKind},
		"zeroed":      {func(data []byte) []byte { return make([]byte, len(data)) }, ErrOtherKind},
	}
	for name, c := range cases {
		path, data := written(t)
		if err := os.WriteFile(path, c.change(data), 0o666); err != nil {
			t.Fatal(err)
		}
		f, err := Open(path, kind)
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
		if err == nil {
			if string(f.Sections[0]) != "first" || len(f.Sections[1]) != 600 {
				t.Errorf("%s: the sections are %q", name, f.Sections)
			}
			f.Close()
		}
	}
}

func TestDamageThatKeepsTheTimeIsFoundByACheck(t *testing.T) {
	path, data := written(t)
	info, _ := os.Stat(path)
	data[200]++
	writeErr := os.WriteFile(path, data, 0o666)
	if err := errors.Join(writeErr, os.Chtimes(path, info.ModTime(), info.ModTime())); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path, kind)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	first, all := f.Check(0), f.CheckAll()
	if first != nil || !errors.Is(all, ErrDamaged) {
		t.Errorf("the first section gives %v, and all give %v", first, all)
	}
	if _, err := Open(path, kind); !IsDamage(err) {
		t.Errorf("the next opening gives %v", err)
	}
}

func TestATableFindsStringsAndPrefixes(t *testing.T) {
	table := TableOf([]string{"", "a", "ab", "abc", "b", "яд"})
	for text, want := range map[string]bool{"": true, "ab": true, "яд": true, "aa": false, "яя": false} {
		if i, found := table.Find(text); found != want || found && string(table.At(i)) != text {
			t.Errorf("%q is found at %d: %v", text, i, found)
		}
	}
	if first, end := table.Starting("ab", 1, table.Len()); first != 2 || end != 4 {
		t.Errorf("ab starts the strings from %d to %d", first, end)
	}
	if _, found := TableOf(nil).Find("a"); found {
		t.Error("an empty table has a string")
	}
}
