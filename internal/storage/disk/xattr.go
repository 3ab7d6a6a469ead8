//go:build linux || darwin

package disk

import (
	"strings"

	"golang.org/x/sys/unix"
)

// copyExtendedAttributes carries over such things as Finder's tags and Linux's access lists.
func copyExtendedAttributes(from, to string) {
	names := sized(func(buffer []byte) (int, error) { return unix.Listxattr(from, buffer) })
	for name := range strings.SplitSeq(string(names), "\x00") {
		// The second kind holds a compressed file's own bytes on macOS.
		if name == "" || name == "com.apple.decmpfs" {
			continue
		}
		value := sized(func(buffer []byte) (int, error) { return unix.Getxattr(from, name, buffer) })
		_ = unix.Setxattr(to, name, value, 0) // some are the system's own
	}
}

// sized makes a call that tells, when given no buffer, how large a one it needs.
func sized(call func(buffer []byte) (int, error)) []byte {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil
	}
	buffer := make([]byte, size)
	size, err = call(buffer)
	if err != nil {
		return nil
	}
	return buffer[:size]
}
