package discover_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/model/discover"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree makes a folder of vaults, code repositories and look-alikes, and returns its real path.
func tree(t *testing.T) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	absolute, err := json.Marshal(discover.Pointer{Vault: filepath.Join(root, "vault")})
	check(t, err)
	const rules = "```yaml nexus\nformat: 1\n```\n"
	for path, text := range map[string]string{
		"vault/SCHEMA.md":           rules,
		"vault/wiki/deep/a.md":      "",
		"vault/db/SCHEMA.md":        "# The tables of a database",
		"vault/code/.nexus-vault":   `{"vault": "../../other"}`,
		"other/SCHEMA.md":           rules,
		"other/.nexus-vault":        `{"vault": "../vault"}`,
		"damaged/SCHEMA.md":         "The block is gone.",
		"damaged/.nexus/state/lock": "",
		"emptied/.nexus/state/lock": "",
		"relative/.nexus-vault":     `{"vault": "../vault", "project": "atlas"}`,
		"relative/src/main.go":      "",
		"absolute/.nexus-vault":     string(absolute),
		"garbled/.nexus-vault":      "../vault",
		"blank/.nexus-vault":        "{}",
		"dangling/.nexus-vault":     `{"vault": "../none"}`,
		"plain/a.md":                "",
	} {
		file := filepath.Join(root, path)
		check(t, os.MkdirAll(filepath.Dir(file), 0o777))
		check(t, os.WriteFile(file, []byte(text), 0o666))
	}
	return root
}

// find is discover.Vault with paths from root.
func find(root, named, dir string) (discover.Pointer, error) {
	if named != "" {
		named = filepath.Join(root, named)
	}
	return discover.Vault(named, filepath.Join(root, dir))
}

func TestTheNamedVaultWinsAndThenTheNearest(t *testing.T) {
	t.Parallel()
	root := tree(t)
	for _, c := range []struct{ named, dir, vault, project string }{
		{dir: "vault", vault: "vault"},
		{dir: "vault/wiki/deep", vault: "vault"},
		{dir: "vault/db", vault: "vault"},   // not every SCHEMA.md is a vault's
		{dir: "vault/code", vault: "other"}, // the pointer is nearer
		{dir: "other", vault: "other"},      // in one folder, the vault wins
		{dir: "damaged", vault: "damaged"},
		{dir: "relative/src", vault: "vault", project: "atlas"},
		{dir: "absolute", vault: "vault"},
		{named: "other", dir: "relative", vault: "other"},
	} {
		want := discover.Pointer{Vault: filepath.Join(root, c.vault), Project: c.project}
		if got, err := find(root, c.named, c.dir); err != nil || got != want {
			t.Errorf("naming %q in %s gives %+v, %v, want %+v", c.named, c.dir, got, err, want)
		}
	}
}

func TestARefusalSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	root := tree(t)
	for _, c := range []struct {
		named, dir string
		code       fault.Code
		want       string
	}{
		{"", "plain", fault.NotFound, "no vault here or above"},
		{"", "emptied", fault.NotFound, "it has no SCHEMA.md"},
		{"", "garbled", fault.Invalid, "names no vault"},
		{"", "blank", fault.Invalid, "names no vault"},
		{"", "dangling", fault.NotFound, "there is no vault at"},
		{"none", "vault", fault.NotFound, "there is no vault at"},
		{"vault/wiki", "vault", fault.NotFound, "it has no SCHEMA.md"},
	} {
		_, err := find(root, c.named, c.dir)
		if !fault.Is(err, c.code) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("naming %q in %s gives %v, want %s with %q", c.named, c.dir, err, c.code, c.want)
		}
	}
}

func TestAVaultBehindASymlinkIsKnownByItsRealPath(t *testing.T) {
	t.Parallel()
	root := tree(t)
	link := filepath.Join(root, "link")
	if err := os.Symlink("vault", link); err != nil {
		t.Skipf("symlinks cannot be made here: %v", err)
	}
	if _, err := os.Readlink(link); err != nil {
		t.Skipf("symlinks cannot be read here: %v", err)
	}
	want := filepath.Join(root, "vault")
	if got, err := discover.Root(link); err != nil || got != want {
		t.Errorf("the root of %s is %q, %v, want %q", link, got, err, want)
	}
}
