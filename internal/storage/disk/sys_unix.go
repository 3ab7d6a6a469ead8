//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// heldOpen is never true here: an open file can be renamed and removed.
func heldOpen(error) bool { return false }

func statIn(dir *os.File, name string) (Stamp, fs.FileMode, error) {
	var st unix.Stat_t
	err := unix.Fstatat(int(dir.Fd()), name, &st, unix.AT_SYMLINK_NOFOLLOW)
	for err == unix.EINTR {
		err = unix.Fstatat(int(dir.Fd()), name, &st, unix.AT_SYMLINK_NOFOLLOW)
	}
	mode := fs.ModeIrregular
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		mode = fs.FileMode(st.Mode).Perm()
	case unix.S_IFDIR:
		mode = fs.ModeDir
	case unix.S_IFLNK:
		mode = fs.ModeSymlink
	}
	return Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino}, mode, err
}

// TypeOf returns the type bits of a file's mode.
func TypeOf(info fs.FileInfo) fs.FileMode { return info.Mode().Type() }

func carryOverSystem(old fs.FileInfo, from, to string) {
	if st, ok := old.Sys().(*syscall.Stat_t); ok {
		giveTo(to, int(st.Uid), int(st.Gid))
	}
	copyExtendedAttributes(from, to)
}

// giveTo changes the owner of a file that this process made. Where it may not, it may still change the group.
func giveTo(path string, user, group int) {
	if user == os.Geteuid() && group == os.Getegid() {
		return
	}
	if err := os.Lchown(path, user, group); err != nil {
		_ = os.Lchown(path, -1, group)
	}
}
