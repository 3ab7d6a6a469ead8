package host

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
)

// HooksFile returns the file that has a connection's hooks, or "" if that was left to the user.
func (h *Host) HooksFile(c Connection) string {
	if h.Home != nil {
		return c.Config
	}
	return filepath.Join(c.Dir, h.Hooks.file)
}

// Distrust says why the host would skip the hooks of a connection, as far as its own files tell, or returns "".
func (h *Host) Distrust(c Connection) string {
	data, err := os.ReadFile(h.HooksFile(c))
	if err != nil || h.Hooks.distrust == nil {
		return ""
	}
	return h.Hooks.distrust(c, withoutBOM(data))
}

// IsOutdated reports whether connecting again would add a hook to those in the host's file.
func (h *Host) IsOutdated(s Setup) bool {
	file := h.HooksFile(s.Connection)
	have, _ := os.ReadFile(file) // one that is gone has none
	want, err := h.Files(s)[file].Add(have)
	inEachHook := []byte("--agent")
	return file != "" && err == nil && bytes.Count(want, inEachHook) > bytes.Count(have, inEachHook)
}

// homeFile returns what a host keeps in its folder of the home folder, or in the one that a variable names.
func homeFile(variable, folder, name string) (data []byte, exists bool) {
	data, err := os.ReadFile(inHome(variable, folder, name))
	return withoutBOM(data), err == nil
}

// inHome returns the path of that file.
func inHome(variable, folder, name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, folder)), name)
}
