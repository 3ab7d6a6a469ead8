package gitstore

import (
	"os"
	"syscall"
	"time"
)

// statOf gives the time of creation for ctime, and no inode or owner, as Git for Windows does.
func statOf(file string) (statData, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return statData{}, err
	}
	attributes := info.Sys().(*syscall.Win32FileAttributeData)
	created := time.Unix(0, attributes.CreationTime.Nanoseconds())
	modified := info.ModTime()
	stat := statData{
		uint32(created.Unix()), uint32(created.Nanosecond()),
		uint32(modified.Unix()), uint32(modified.Nanosecond()),
	}
	stat[sizeAt/4] = uint32(min(info.Size(), 1<<32-1))
	return stat, nil
}
