package schedule

import (
	"os"
	"strconv"
	"strings"

	"nexus/internal/storage/disk"
)

// Caveat returns what keeps the setup from running at all hours, or "".
func (s Setup) Caveat() string {
	if s.Scheduler != "systemd" {
		return ""
	}
	// loginctl fails for a user who is neither logged in nor lingering.
	answer, _ := run("", "loginctl", "show-user", strconv.Itoa(os.Getuid()), "--property=Linger")
	if strings.TrimPrefix(strings.TrimSpace(answer), "Linger=") == "yes" {
		return ""
	}
	return "the timer stops when you log out, because lingering is off; turn it on with loginctl enable-linger"
}

// IsInstalled reports whether the setup's files are there. A crontab is not looked into.
func (s Setup) IsInstalled() bool { return len(s.Files) > 0 && disk.Exists(s.Files[0].Path) }
