//go:build unix

package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// unprivileged runs Nexus as a user whom file modes stop, which root is not.
func (v *vault) unprivileged(args ...string) outcome {
	cmd := v.command(binary, args...)
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		for _, dir := range []string{filepath.Dir(binary), filepath.Dir(v.dir)} {
			ok(v, os.Chmod(dir, 0o755))
		}
	}
	return finish(cmd, "")
}

func (v *vault) chmod(dir string, mode fs.FileMode) {
	ok(v, filepath.WalkDir(v.path(dir), func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			return os.Chmod(path, mode)
		}
		return cmp.Or(err, os.Chmod(path, mode&^0o111))
	}))
}

func TestReadOnlyGit(t *testing.T) {
	v := teaVault(t)
	v.chmod(".", 0o777)
	v.chmod(".git", 0o555)
	defer v.chmod(".git", 0o755)
	o := v.as("owner").unprivileged("edit", "tea", "--append", "More", "--json")
	equal(t, decode[changeAnswer](v, v.succeed(o, nil)).Committed, false)
	v.chmod(".git", 0o755)
	v.nexus("sync")
	equal(t, v.git("log", "-1", "--format=%an"), "owner\n")
	v.clean()
}

func TestReadOnlyVault(t *testing.T) {
	v := teaVault(t)
	ok(t, os.RemoveAll(v.path(".nexus/cache")))
	v.chmod(".", 0o555)
	defer v.chmod(".", 0o755)
	readers := [][]string{{"read", "tea"}, {"search", "leaves"}, {"ls"}, {"lint"}, {"log"}, {"context", "leaves"}}
	for _, args := range readers {
		has(t, strings.ToLower(v.succeed(v.unprivileged(args...), args)), "tea")
	}
	o := v.unprivileged("edit", "tea", "--append", "More")
	equal(t, o.code, 8)
	has(t, o.err, "Nothing was changed")
	kept := first(`kept in (\S+)`, o.err)
	defer os.RemoveAll(filepath.Dir(kept))
	has(t, (&vault{T: t}).read(kept), "More")
}

// A limit on the size of files fails each write part-way, as a full disk does.
func TestFullDisk(t *testing.T) {
	v := teaVault(t)
	v.nexus("edit", "tea", "--append", strings.Repeat("Long enough to need several blocks. ", 100))
	const limitedEdit = `trap '' XFSZ; ulimit -f "$1"; exec nexus edit tea --append "mark-$1."`
	outcomes := map[int]bool{}
	for _, blocks := range []string{"0", "1", "2", "4", "8", "12", "16", "64"} {
		before := v.files()
		o := finish(v.command("sh", "-c", limitedEdit, "sh", blocks), "")
		outcomes[o.code] = true
		if o.code == 0 {
			has(t, v.read(tea), "mark-"+blocks+".")
		} else {
			equal(t, o.code, 8)
			equal(t, v.files(), before)
		}
		has(t, v.nexus("sync"), "Nothing changed")
		v.clean()
	}
	equal(t, len(outcomes), 2)
}
