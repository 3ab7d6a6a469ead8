//go:build linux || darwin

package disk

import (
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestExtendedAttributesOutliveAWrite(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.md")
	check(t, Write(file, []byte("old"), 0o666))
	if err := unix.Setxattr(file, "user.tag", []byte("red"), 0); err != nil {
		t.Skipf("this disk has no extended attributes: %v", err)
	}
	check(t, Write(file, []byte("new"), 0o666))
	got := sized(func(buffer []byte) (int, error) { return unix.Getxattr(file, "user.tag", buffer) })
	if string(got) != "red" {
		t.Errorf("the attribute is %q, want red", got)
	}
}
