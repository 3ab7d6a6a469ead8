package schedule

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/text/message"
)

// Install switches the schedule on. It replaces an earlier one of the same vault.
func (s Setup) Install() error {
	if s.Scheduler == Cron {
		return s.setCrontabEntry(s.Line + "\n")
	}
	if err := s.writeFiles(); err != nil {
		return err
	}
	if s.Scheduler == Launchd {
		_, _ = execute(s.stop...) // fails if it was not loaded
	}
	for _, command := range s.Commands {
		if _, err := execute(command...); err != nil {
			return errors.Join(err, s.removeFiles())
		}
	}
	return nil
}

// Remove switches the schedule off, if it is on.
func (s Setup) Remove() error {
	if s.Scheduler == Cron {
		return s.setCrontabEntry("")
	}
	if !s.IsInstalled() {
		return nil
	}
	_, err := execute(s.stop...)
	return errors.Join(err, s.removeFiles())
}

// IsInstalled reports whether the setup's files are there. A crontab is not looked into.
func (s Setup) IsInstalled() bool { return len(s.Files) > 0 && disk.Exists(s.Files[0].Path) }

const notLingering = "the timer stops when you log out, because lingering is off; " +
	"turn it on with loginctl enable-linger"

// Caveat returns what keeps the setup from running at all hours, or "".
func (s Setup) Caveat() message.Stored {
	if s.Scheduler != Systemd || userLingers() {
		return ""
	}
	return message.Stored(notLingering)
}

func userLingers() bool {
	// loginctl fails for a user who is neither logged in nor lingering.
	answer, _ := execute("loginctl", "show-user", strconv.Itoa(os.Getuid()), "--property=Linger")
	return strings.TrimPrefix(strings.TrimSpace(answer), "Linger=") == "yes"
}

func (s Setup) writeFiles() error {
	for _, f := range s.Files {
		content := f.Content
		if s.Scheduler == Schtasks {
			encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
			content, _ = encoder.String(content) // any text fits
		}
		if err := disk.Write(f.Path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (s Setup) removeFiles() (err error) {
	for _, f := range s.Files {
		err = errors.Join(err, disk.Remove(f.Path))
	}
	return err
}

// setCrontabEntry keeps every other line. It writes nothing unless it could read them.
func (s Setup) setCrontabEntry(entry string) error {
	before, err := execute("crontab", "-l")
	if err != nil && !strings.Contains(err.Error(), "no crontab for") {
		return err
	}
	var after strings.Builder
	for line := range strings.Lines(before) {
		if !strings.HasSuffix(strings.TrimSpace(line), s.cronComment()) {
			after.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	after.WriteString(entry)
	if after.String() == before {
		return nil
	}
	_, err = executeWithInput(after.String(), "crontab", "-")
	return err
}

// execute runs a scheduler's program, and returns what it printed.
func execute(command ...string) (string, error) { return executeWithInput("", command...) }

func executeWithInput(input string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = append(os.Environ(), "LC_ALL=C") // its answers are read in English
	out, err := cmd.Output()
	if err == nil {
		return string(out), nil
	}
	if exit, hasExited := errors.AsType[*exec.ExitError](err); hasExited {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	return "", fault.New(fault.Failed, "%s failed: %v", command[0], err).
		WithHint("Choose another with %s, or set up what %s shows.",
			message.Flag("scheduler"), message.Verb("schedule print"))
}
