package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// isOnPlainDisk reports whether a file lies on a file system that stamps a folder at each change of its names, and
// keeps a replaced file for those who have it mapped. FAT, network drives, FUSE and overlays may fail in either.
func isOnPlainDisk(f *os.File) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC:
		return true
	}
	return false
}

// folderStamp returns a folder's stamp, and whether that is sure to change with the names in it.
func folderStamp(dir *os.File) (stamp Stamp, isTelling bool) {
	stamp, _, err := statIn(dir, ".")
	return stamp, err == nil && isOnPlainDisk(dir)
}

// MapUntilExit returns a file's bytes without a copy, or nil where it cannot. They are never given back.
// The file may be replaced, removed or appended to, but to cut it short in place would crash the process.
func MapUntilExit(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !isOnPlainDisk(f) {
		return nil
	}
	data, _ := unix.Mmap(int(f.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	return data
}
