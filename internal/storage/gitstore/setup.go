package gitstore

import (
	"os"
	"path/filepath"
	"runtime"

	"nexus/internal/storage/disk"
)

// Init makes an empty repository at root, unless one is there.
func Init(root string) error {
	dir := filepath.Join(root, ".git")
	if info, err := os.Stat(dir); err == nil && (!info.IsDir() || disk.Exists(filepath.Join(dir, "HEAD"))) {
		return nil
	}
	for _, folder := range []string{"objects/info", "objects/pack", "refs/heads", "refs/tags", "info"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
			return err
		}
	}
	settings := "[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tfilemode = false\n" +
		"\tlogallrefupdates = true\n\tprecomposeunicode = true\n\tquotepath = false\n"
	if runtime.GOOS == "windows" {
		settings += "\tsymlinks = false\n"
	}
	if disk.IgnoresCase(filepath.Join(dir, "objects")) {
		settings += "\tignorecase = true\n"
	}
	if err := disk.Write(filepath.Join(dir, "config"), []byte(settings), 0o666); err != nil {
		return err
	}
	return disk.Write(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o666)
}

// MissesIgnoreCase reports whether the disk ignores case, and git has not been told.
func (r *Repo) MissesIgnoreCase() bool {
	_, told := r.config["core.ignorecase"]
	return !told && disk.IgnoresCase(filepath.Join(r.root, ".git"))
}

// MergeDriver returns the command that merges the files marked merge=nexus, or "".
func (r *Repo) MergeDriver() string { return r.config["merge.nexus.driver"] }

// Configure gives a clone the settings that do not travel with it. They are
// appended, so the rest of the config keeps its bytes. An empty driver is left as it is.
func (r *Repo) Configure(mergeDriver string) error {
	var added string
	if r.MissesIgnoreCase() {
		added += "[core]\n\tignorecase = true\n"
	}
	if mergeDriver != "" && r.MergeDriver() != mergeDriver {
		added += "[merge \"nexus\"]\n\tname = Nexus log and generated text\n"
		added += "\tdriver = " + inQuotes(mergeDriver) + "\n"
	}
	if added == "" {
		return nil
	}
	return appendLines(filepath.Join(r.common, "config"), added)
}
