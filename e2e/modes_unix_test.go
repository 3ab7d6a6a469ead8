//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"testing"
)

func TestSyncCommitsAChangeOfModeAlone(t *testing.T) {
	v := teaVault(t)
	v.git("config", "core.filemode", "true")
	v.save("ops/run.sh", "echo\n")
	v.nexus("sync")
	for _, mode := range []fs.FileMode{0o755, 0o644} {
		ok(t, os.Chmod(v.path("ops/run.sh"), mode))
		has(t, v.logged(), "external", "Executable bit: ops/run.sh")
		has(t, v.git("ls-tree", "HEAD", "ops/run.sh"), fmt.Sprintf("100%o", uint32(mode)))
		v.clean()
	}
}

func TestSyncSaysThatItCommittedAMode(t *testing.T) {
	v := teaVault(t)
	v.git("config", "core.filemode", "true")
	v.save("ops/run.sh", "echo\n")
	v.nexus("sync")
	ok(t, os.Chmod(v.path("ops/run.sh"), 0o755))
	has(t, v.try("", "sync").err, "only the executable bit changed", "ops/run.sh")
}

func TestASymlinkIsNamedUntilAPersonCommitsIt(t *testing.T) {
	v := teaVault(t)
	v.git("branch", "side")
	link := v.path("wiki/link.md")
	for _, edit := range []func() error{
		func() error { return os.Symlink("concepts/tea.md", link) },
		func() error { return errors.Join(os.Remove(link), os.Symlink("../index.md", link)) },
		func() error { return os.Remove(link) },
	} {
		ok(t, edit())
		has(t, v.try("", "sync").err, "wiki/link.md", "it is a symlink")
		v.git("add", "-A")
		v.git("commit", "-qm", "A link")
		has(t, v.logged(), "A link", "Symlink, submodule or mode: wiki/link.md")
	}
	v.git("checkout", "-q", "side")
	v.git("commit", "-q", "--allow-empty", "-m", "On the side")
	v.git("checkout", "-q", "main")
	v.git("rebase", "-q", "side")
	equal(t, v.logged(), "")
}
