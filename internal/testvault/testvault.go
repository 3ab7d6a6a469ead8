// Package testvault gives tests a real vault in a temporary folder, on a clock of their own.
package testvault

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"nexus/internal/change"
	"nexus/internal/service"
	"nexus/vault"
)

// The user's own git settings, such as a global ignore file or signing, must not reach a test.
func init() {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": filepath.Join(os.TempDir(), "nexus-no-such-folder"),
		"GIT_AUTHOR_NAME": "person", "GIT_AUTHOR_EMAIL": "person@example.invalid",
		"GIT_COMMITTER_NAME": "person", "GIT_COMMITTER_EMAIL": "person@example.invalid",
	} {
		_ = os.Setenv(name, value) // the names are valid
	}
}

// Thorough reports whether the slower tests are wanted too, as they are in CI.
func Thorough() bool { return os.Getenv("NEXUS_TEST_ALL") != "" }

// SkipUnlessThorough keeps go test ./... short.
func SkipUnlessThorough(t interface{ Skip(...any) }) {
	if !Thorough() {
		t.Skip("this is one of the slower tests; set NEXUS_TEST_ALL=1 to run it")
	}
}

// T is what testing.T and rapid.T have in common.
type T interface {
	Helper()
	Fatal(...any)
}

// Vault is a vault under test.
type Vault struct {
	T    T
	Root string
	Now  time.Time
}

// New makes a vault in an empty folder.
func New(t T, dir, zone, language string) *Vault {
	t.Helper()
	v := &Vault{T: t, Root: dir, Now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	made, err := v.As("").Init(service.Init{Timezone: zone, Language: language}, service.Options{})
	v.Check(err)
	v.Root = made.Vault
	return v
}

// Check fails the test on an error.
func (v *Vault) Check(err error) {
	v.T.Helper()
	if err != nil {
		v.T.Fatal(err)
	}
}

// Must returns a verb's answer, and panics on its error.
func Must[A any](answer A, err error) A {
	if err != nil {
		panic(err)
	}
	return answer
}

// As returns the service of an agent, which may be written "name@project".
func (v *Vault) As(agent string) *service.Service {
	name, project, _ := strings.Cut(agent, "@")
	return &service.Service{Root: v.Root, Agent: name, Project: project, Now: func() time.Time { return v.Now }}
}

// Snapshot returns the files as of now.
func (v *Vault) Snapshot() *vault.Snapshot { return Must(v.As("").Snapshot()) }

// Page writes a wiki page with a summary.
func (v *Vault) Page(agent, path, text string, fields ...string) {
	Must(v.As(agent).Write(change.Write{Path: path, Content: text, Set: append(fields, "summary=In short")}, service.Options{}))
}

// Append adds a line to a page.
func (v *Vault) Append(agent, page, text string) {
	Must(v.As(agent).Edit(change.Edit{Page: page, Append: &text}, service.Options{}))
}

// Git runs the installed git in the vault, and returns what it printed.
func (v *Vault) Git(args ...string) string {
	v.T.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = v.Root
	out, err := cmd.CombinedOutput()
	if err != nil {
		v.T.Fatal(args, err, string(out))
	}
	return string(out)
}

// Save writes a file as another program would.
func (v *Vault) Save(path, text string) {
	v.T.Helper()
	file := filepath.Join(v.Root, path)
	v.Check(os.MkdirAll(filepath.Dir(file), 0o777))
	v.Check(os.WriteFile(file, []byte(text), 0o666))
}

// Read returns a file's text, which is empty if there is no file.
func (v *Vault) Read(path string) string {
	data, _ := os.ReadFile(filepath.Join(v.Root, path))
	return string(data)
}

// Files returns the text of each file outside dot folders, but for the log.
func (v *Vault) Files() map[string]string {
	all := map[string]string{}
	v.Check(fs.WalkDir(os.DirFS(v.Root), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != "." && d.Name()[0] == '.' {
			return fs.SkipDir
		} else if err == nil && !d.IsDir() && path != "log.md" {
			all[path] = v.Read(path)
		}
		return err
	}))
	return all
}
