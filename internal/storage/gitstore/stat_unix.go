//go:build unix

package gitstore

import "golang.org/x/sys/unix"

func statOf(file string) (statData, error) {
	var st unix.Stat_t
	err := unix.Lstat(file, &st)
	return statData{
		uint32(st.Ctim.Sec), uint32(st.Ctim.Nsec), uint32(st.Mtim.Sec), uint32(st.Mtim.Nsec),
		uint32(st.Dev), uint32(st.Ino), 0, st.Uid, st.Gid, uint32(min(st.Size, 1<<32-1)),
	}, err
}
