package schedule

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"
	"golang.org/x/text/encoding/unicode"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/message"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
)

// Setup is what a scheduler needs in order to call nexus tick every ten minutes.
// Tick reads the times from SCHEMA.md, so a change there needs no new setup.
type Setup struct {
	Scheduler string `json:"scheduler"`
	Files     []File `json:"files"`
	// Line is the entry for crontab.
	Line string `json:"line,omitempty"`
	// Commands switch it on.
	Commands [][]string `json:"commands"`
	// Warnings are set once it is installed.
	Warnings []fault.Finding `json:"warnings,omitempty"`

	name string
	stop []string
}

// File is one file of a Setup.
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func defaultScheduler() string {
	switch {
	case runtime.GOOS == "darwin":
		return "launchd"
	case runtime.GOOS == "windows":
		return "schtasks"
	case disk.Exists("/run/systemd/system"):
		return "systemd"
	}
	return "cron"
}

// For returns the setup of a vault with a scheduler, or with this system's own.
func For(scheduler, program, vault string) (Setup, error) {
	s := Setup{Scheduler: cmp.Or(scheduler, defaultScheduler()), name: "nexus-" + shortid.Of(vault), Files: []File{}, Commands: [][]string{}}
	if note.OneLine(program+vault) != strings.Join(strings.Fields(program+vault), " ") || strings.ContainsAny(program+vault, "\r\n") {
		return s, fault.New(fault.Invalid, "a scheduler cannot be given a path with a control character: %q", vault)
	}
	home, err := os.UserHomeDir()
	switch s.Scheduler {
	case "cron":
		s.Line, err = "*/10 * * * * "+strings.ReplaceAll(shellquote.Join(program, "tick", "--vault", vault), "%", `\%`)+" >/dev/null 2>&1 # "+s.name, nil
	case "systemd":
		s.systemd(filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "systemd", "user"), program, vault)
	case "launchd":
		file, domain := filepath.Join(home, "Library", "LaunchAgents", s.name+".plist"), fmt.Sprintf("gui/%d", os.Getuid())
		s.Files = []File{{file, fmt.Sprintf(plist, s.name, xmlText(program), xmlText(vault))}}
		s.Commands, s.stop = [][]string{{"launchctl", "bootstrap", domain, file}}, []string{"launchctl", "bootout", domain + "/" + s.name}
	case "schtasks":
		file := store.Store{Root: vault}.StatePath(s.name + ".xml")
		s.Files, err = []File{{file, fmt.Sprintf(windowsTask, xmlText(`--headless "`+program+`" tick --vault "`+filepath.Join(vault, ".")+`\."`))}}, nil
		s.Commands, s.stop = [][]string{{"schtasks", "/Create", "/F", "/TN", s.name, "/XML", file}}, []string{"schtasks", "/Delete", "/F", "/TN", s.name}
	default:
		return s, fault.New(fault.Usage, "the scheduler %q is none of systemd, cron, launchd and schtasks", scheduler)
	}
	return s, err
}

func (s *Setup) systemd(dir, program, vault string) {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%")
	s.Files = []File{
		{filepath.Join(dir, s.name+".service"), fmt.Sprintf("[Unit]\nDescription=Nexus briefing and closeout\n\n[Service]\nType=oneshot\nExecStart=\"%s\" tick --vault \"%s\"\n",
			quote.Replace(program), strings.ReplaceAll(quote.Replace(vault), "$", "$$"))},
		{filepath.Join(dir, s.name+".timer"), "[Unit]\nDescription=Nexus briefing and closeout\n\n[Timer]\nOnCalendar=*:0/10\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"},
	}
	s.Commands = [][]string{{"systemctl", "--user", "daemon-reload"}, {"systemctl", "--user", "enable", "--now", s.name + ".timer"}}
	s.stop = []string{"systemctl", "--user", "disable", "--now", s.name + ".timer"}
}

func xmlText(text string) string {
	var out bytes.Buffer
	_ = xml.EscapeText(&out, []byte(text)) // a buffer takes any write
	return out.String()
}

const plist = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key>
  <array><string>%s</string><string>tick</string><string>--vault</string><string>%s</string></array>
  <key>StartInterval</key><integer>600</integer>
  <key>RunAtLoad</key><true/>
</dict>
</plist>
`

// Left to its defaults a task would not run on battery, and would flash a console window.
const windowsTask = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger><Repetition><Interval>PT10M</Interval></Repetition><StartBoundary>2026-01-01T00:00:00</StartBoundary></TimeTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions><Exec><Command>conhost.exe</Command><Arguments>%s</Arguments></Exec></Actions>
</Task>
`

func run(stdin string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Env = strings.NewReader(stdin), append(os.Environ(), "LC_ALL=C")
	out, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	if err != nil {
		return "", fault.New(fault.Failed, "%s failed: %v", command[0], err).
			WithHint("Choose another with %s, or set up what nexus schedule print shows.", message.Flag("scheduler"))
	}
	return string(out), nil
}

// Install switches the schedule on. It replaces an earlier one of the same vault.
func (s Setup) Install() error {
	if s.Line != "" {
		return s.editCrontab(s.Line + "\n")
	}
	for _, f := range s.Files {
		content := f.Content
		if s.Scheduler == "schtasks" {
			content, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content) // any text fits
		}
		if err := disk.Write(f.Path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	if s.Scheduler == "launchd" {
		_, _ = run("", s.stop...) // fails if it was not loaded
	}
	for _, command := range s.Commands {
		if _, err := run("", command...); err != nil {
			return errors.Join(err, s.removeFiles())
		}
	}
	return nil
}

// Remove switches the schedule off, if it is on.
func (s Setup) Remove() error {
	if s.Line != "" {
		return s.editCrontab("")
	} else if !s.IsInstalled() {
		return nil
	}
	_, err := run("", s.stop...)
	return errors.Join(err, s.removeFiles())
}

func (s Setup) removeFiles() (err error) {
	for _, f := range s.Files {
		err = errors.Join(err, disk.Remove(f.Path))
	}
	return err
}

// editCrontab keeps every other line. It writes nothing unless it could read them.
func (s Setup) editCrontab(entry string) error {
	before, err := run("", "crontab", "-l")
	if err != nil && !strings.Contains(err.Error(), "no crontab for") {
		return err
	}
	var after string
	for line := range strings.Lines(before) {
		if !strings.HasSuffix(strings.TrimSpace(line), "# "+s.name) {
			after += strings.TrimSuffix(line, "\n") + "\n"
		}
	}
	if after += entry; after == before {
		return nil
	}
	_, err = run(after, "crontab", "-")
	return err
}
