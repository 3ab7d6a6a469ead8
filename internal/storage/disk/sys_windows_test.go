package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// reported is a file as Go reports it. Only OneDrive itself can make one of its placeholders.
type reported struct {
	fs.FileInfo
	mode       fs.FileMode
	attributes uint32
}

func (r reported) Mode() fs.FileMode { return r.mode }
func (r reported) Sys() any          { return &syscall.Win32FileAttributeData{FileAttributes: r.attributes} }

func TestIrregularFilesAreFiles(t *testing.T) {
	const reparse, folder = syscall.FILE_ATTRIBUTE_REPARSE_POINT, syscall.FILE_ATTRIBUTE_DIRECTORY
	const irregularFolder = fs.ModeIrregular | fs.ModeDir
	for name, c := range map[string]struct {
		reported
		want fs.FileMode
	}{
		"a file in OneDrive":   {reported{mode: fs.ModeIrregular | 0o666, attributes: reparse}, 0},
		"a folder in OneDrive": {reported{mode: irregularFolder, attributes: reparse | folder}, fs.ModeDir},
		"a junction":           {reported{mode: fs.ModeIrregular, attributes: reparse | folder}, fs.ModeSymlink},
		"a symlink":            {reported{mode: fs.ModeSymlink, attributes: reparse}, fs.ModeSymlink},
	} {
		if got := TypeOf(c.reported); got != c.want {
			t.Errorf("%s is %v, want %v", name, got, c.want)
		}
	}
}

func TestAFileThatAnEditorHoldsIsReplacedOnceItLetsGo(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.md")
	check(t, Write(file, []byte("old"), 0o666))
	editor, err := os.Open(file)
	check(t, err)
	staged, err := Stage(filepath.Dir(file), file, []byte("new"), 0o666)
	check(t, err)
	waits := 0
	letGo := func(time.Duration) {
		waits++
		_ = editor.Close()
	}
	check(t, retryWhile(heldOpen, letGo, func() error { return os.Rename(staged.temp, file) }))
	holds(t, file, "new")
	if waits == 0 {
		t.Error("the rename did not wait")
	}
}
