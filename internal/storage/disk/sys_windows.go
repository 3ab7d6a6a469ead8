package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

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
	return Stamp{Size: info.Size(), Modified: at, Changed: at}, TypeOf(info), nil
}

// TypeOf returns the type bits of a file's mode. Go calls irregular whatever has
// a reparse point that it does not know: a junction, which is a kind of symlink,
// and each file and folder that OneDrive or the like keeps, which is an ordinary one.
func TypeOf(info fs.FileInfo) fs.FileMode {
	mode := info.Mode().Type()
	if mode == fs.ModeIrregular && attributesOf(info)&windows.FILE_ATTRIBUTE_DIRECTORY != 0 {
		return fs.ModeSymlink
	}
	return mode &^ fs.ModeIrregular
}

func attributesOf(info fs.FileInfo) uint32 {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return data.FileAttributes
	}
	return 0
}

func carryOverSystem(old fs.FileInfo, _, to string) {
	const lasting = windows.FILE_ATTRIBUTE_HIDDEN |
		windows.FILE_ATTRIBUTE_SYSTEM |
		windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
	kept := attributesOf(old) & lasting
	if kept == 0 {
		return
	}
	if name, err := windows.UTF16PtrFromString(to); err == nil {
		_ = windows.SetFileAttributes(name, kept|windows.FILE_ATTRIBUTE_ARCHIVE)
	}
}
