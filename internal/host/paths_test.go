package host_test

import (
	"os"
	"path/filepath"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/host"
)

func TestIsWithin(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	root := filepath.Join(dir, "vault")
	expect.Refusal(t, os.MkdirAll(filepath.Join(root, "wiki"), 0o777), "")
	if err := os.Symlink(filepath.Join(root, "wiki"), filepath.Join(dir, "link")); err != nil {
		t.Skip("this system makes no symlinks:", err)
	}
	for _, row := range []struct {
		name, path string
		want       bool
	}{
		{"the folder itself", "vault", true},
		{"a file that is not there yet", "vault/new/a.md", true},
		{"one through a symlink", "link/new/a.md", true},
		{"a folder whose name starts so", "vault2/a.md", false},
		{"the folder above", ".", false},
	} {
		expect.Equal(t, row.name, host.IsWithin(root, filepath.Join(dir, row.path)), row.want)
	}
}
