package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// folderStamp returns a folder's stamp, and whether that is sure to change with the names in it.
// On FAT, network drives, FUSE and overlays it is not, so only the file systems named here are believed.
func folderStamp(dir *os.File) (stamp Stamp, isTelling bool) {
	var system unix.Statfs_t
	if unix.Fstatfs(int(dir.Fd()), &system) != nil {
		return Stamp{}, false
	}
	switch uint32(system.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC:
		stamp, _, err := statIn(dir, ".")
		return stamp, err == nil
	}
	return Stamp{}, false
}
