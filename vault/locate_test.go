package vault_test

import (
	"path/filepath"
	"testing"
)

func TestATypedPathBecomesTheRealOneOrIsRefused(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{"wiki/Tea.md": ""})
	absolute := filepath.Join(v.Root, "wiki", "Tea.md")
	for typed, want := range map[string]string{
		`WIKI\tea.md`:        "wiki/Tea.md",
		"raw/../wiki/Tea.md": "wiki/Tea.md",
		"Wiki/New.md":        "wiki/New.md",
		absolute:             "wiki/Tea.md",
		"..":                 "denied",
		"wiki/../../a.md":    "denied",
		"/a.md":              "denied",
		" ":                  "usage",
	} {
		if got := outcome(v.Locate(typed)); got != want {
			t.Errorf("Locate(%q) gives %s, want %s", typed, got, want)
		}
	}
}

func TestOnlyTheVaultsOwnFilesAreRead(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{"wiki/a.md": "text", "code/.git/config": "x", ".nexus/state/x": "x"})
	for path, want := range map[string]string{
		"wiki/a.md":        "text",
		"wiki/b.md":        "not_found",
		"wiki":             "not_found",
		"code/.git/config": "denied",
		".nexus/state/x":   "denied",
	} {
		data, err := v.Read(path)
		if got := outcome(string(data), err); got != want {
			t.Errorf("Read(%q) gives %s, want %s", path, got, want)
		}
	}
}

func TestNoSymlinkLeadsOutOfTheVault(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{})
	symlink(t, folderWith(t, files{"a.md": "text"}), filepath.Join(v.Root, "out"))
	if got := outcome(v.Locate("out/a.md")); got != "denied" {
		t.Errorf("Locate gives %s, want denied", got)
	}
	data, err := v.Read("out/a.md")
	if got := outcome(string(data), err); got != "denied" {
		t.Errorf("Read gives %s, want denied", got)
	}
}

func TestAPageIsFoundByItsPathOrItsName(t *testing.T) {
	t.Parallel()
	v := vaultWith(t, files{"wiki/Tea.md": "", "a/tie.md": "", "b/tie.md": "", ".agents/hermes.md": ""})
	snap := v.Snapshot()
	for page, want := range map[string]string{
		"wiki/Tea.md":    "wiki/Tea.md",
		"tea":            "wiki/Tea.md",
		"[[Tea|a cup]]":  "wiki/Tea.md",
		".agents/hermes": ".agents/hermes.md",
		"tie":            "usage",
		"coffee":         "not_found",
	} {
		if got := outcome(snap.Find(page)); got != want {
			t.Errorf("Snapshot.Find(%q) gives %s, want %s", page, got, want)
		}
		if got := outcome(v.Find(page)); got != want {
			t.Errorf("Vault.Find(%q) gives %s, want %s", page, got, want)
		}
	}
}
