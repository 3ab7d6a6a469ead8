package host

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
)

const hermesDefaultProfile = "default"

// hermesProfile follows Hermes: a name counts first, then a HERMES_HOME at a profile, then hermes profile use.
func hermesProfile(name string) (Profile, error) {
	home, err := hermesHome()
	if err != nil {
		return Profile{}, err
	}
	root, current := splitProfile(home)
	active, _ := os.ReadFile(filepath.Join(root, "active_profile")) // there is none until one is chosen
	name = strings.ToLower(cmp.Or(name, current, strings.TrimSpace(string(active)), hermesDefaultProfile))
	if name == hermesDefaultProfile {
		return Profile{Config: filepath.Join(root, "config.yaml")}, nil
	}
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return Profile{}, fault.New(fault.Usage, "%q is not a profile's name", name)
	}
	folder := filepath.Join(root, "profiles", name)
	profile := Profile{Name: name, Config: filepath.Join(folder, "config.yaml")}
	if !disk.Exists(folder) {
		profile.Missing = fault.New(fault.NotFound, "Hermes has no profile %s in %s", name, root).
			WithHint("Make it with hermes profile create %s.", name)
	}
	return profile, nil
}

const hermesDatabase = "state.db"

// hermesStores has the database of each profile, unless HERMES_HOME is at one.
func hermesStores() []string {
	home, _ := hermesHome() // with no home folder there is none
	stores := []string{filepath.Join(home, hermesDatabase)}
	for _, profile := range disk.List(filepath.Join(home, "profiles")) {
		stores = append(stores, filepath.Join(home, "profiles", profile, hermesDatabase))
	}
	return stores
}

// hermesDatabaseInUse goes by the hook's environment, in which Hermes has set HERMES_HOME to its profile.
func hermesDatabaseInUse() string { return hermesStores()[0] }

// splitProfile returns Hermes's own folder, and the profile in it that a home is, if it is one.
func splitProfile(home string) (root, profile string) {
	home = filepath.Clean(home)
	if above := filepath.Dir(home); filepath.Base(above) == "profiles" {
		return filepath.Dir(above), filepath.Base(home)
	}
	return home, ""
}

func hermesHome() (string, error) {
	if dir := os.Getenv("HERMES_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	if runtime.GOOS == "windows" {
		appData, err := os.UserCacheDir() // %LOCALAPPDATA%
		return filepath.Join(appData, "hermes"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".hermes"), err
}
