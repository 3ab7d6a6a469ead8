package adopt

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/gitstore"
	"nexus/internal/text/lang"
	"nexus/internal/text/message"
	"nexus/schema"
)

// This file checks what init is given: the settings and the folder.

func (r Request) differsFrom(rules *schema.Schema) bool {
	otherZone := r.Timezone != "" && r.Timezone != rules.Location.String()
	otherLanguage := r.Language != "" && !strings.EqualFold(r.Language, rules.Language)
	return otherZone || otherLanguage
}

func (r Request) settings() (*Survey, error) {
	language := cmp.Or(lang.Lang(strings.ToLower(r.Language)), lang.English)
	if language != lang.English && language != lang.Russian {
		return nil, fault.New(fault.Usage, "the language %q is neither en nor ru", r.Language)
	}
	if r.Timezone != "" && !isZone(r.Timezone) {
		return nil, fault.New(fault.Usage, "%q is not a time zone", r.Timezone).
			WithHint("Use a name such as Europe/Moscow or UTC.")
	}
	return newSurvey(cmp.Or(r.Timezone, localZone()), string(language)), nil
}

func isZone(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && name != "" && name != "Local"
}

func localZone() string {
	if zone, _ := tzlocal.RuntimeTZ(); isZone(zone) {
		return zone
	}
	return "UTC"
}

// claim makes a folder, and returns its real path. It refuses one that cannot be a vault of its own.
func claim(folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	root, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return "", err
	}
	isTopOfDisk := root == filepath.Dir(root)
	if isTopOfDisk || isPersonsHome(root) {
		return "", fault.New(fault.Usage, "a vault at %s would put all that is there into git", root).
			WithHint("Give it a folder of its own: %s.", message.Verb("init").On("dir", "DIR"))
	}
	outer, err := gitstore.Enclosing(root)
	if outer != "" {
		const format = "the git repository at %s tracks files in this folder, and a vault must be the root of its own"
		return "", fault.New(fault.Conflict, format, outer).
			WithHint("Run init at %s, move the notes out of it, or untrack them there with git rm -r --cached.", outer)
	}
	return root, err
}

// isPersonsHome is false for a home folder with no keys in it, such as a container's.
func isPersonsHome(folder string) bool {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	return folder == home && disk.Exists(filepath.Join(home, ".ssh"))
}
