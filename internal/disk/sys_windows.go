package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func heldOpen(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// statIn asks the file itself: a folder listing on NTFS can be out of date.
func statIn(dir *os.File, name string) (Stamp, fs.FileMode, error) {
	info, err := os.Lstat(dir.Name() + `\` + name)
	if err != nil {
		return Stamp{}, 0, err
	}
	at := info.ModTime().UnixNano()
	return Stamp{Size: info.Size(), Modified: at, Changed: at}, info.Mode().Type(), nil
}
