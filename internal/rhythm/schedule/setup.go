package schedule

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/storage/store"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
)

// Scheduler is a system's way to run a program at set times.
type Scheduler string

// The schedulers.
const (
	Systemd  Scheduler = "systemd"
	Cron     Scheduler = "cron"
	Launchd  Scheduler = "launchd"
	Schtasks Scheduler = "schtasks"
)

// Setup is what a scheduler needs in order to call nexus tick every ten minutes.
// Tick reads the times from SCHEMA.md, so a change there needs no new setup.
type Setup struct {
	Scheduler Scheduler `json:"scheduler"`
	Files     []File    `json:"files"`
	// Line is the entry for crontab.
	Line string `json:"line,omitempty"`
	// Commands switch it on.
	Commands [][]string `json:"commands"`
	// Warnings are set once it is installed.
	Warnings []fault.Finding `json:"warnings,omitempty"`

	// name tells this vault's schedule from others, and stop is the command that switches it off.
	name string
	stop []string
}

// File is one file of a Setup.
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func defaultScheduler() Scheduler {
	switch {
	case runtime.GOOS == "darwin":
		return Launchd
	case runtime.GOOS == "windows":
		return Schtasks
	case disk.Exists("/run/systemd/system"):
		return Systemd
	}
	return Cron
}

// For returns the setup of a vault with a scheduler, or with this system's own.
func For(scheduler Scheduler, program, vault string) (s Setup, err error) {
	s = Setup{
		Scheduler: cmp.Or(scheduler, defaultScheduler()),
		Files:     []File{},
		Commands:  [][]string{},
		name:      "nexus-" + shortid.Of(vault),
	}
	if hasControlCharacter(program + vault) {
		return s, fault.New(fault.Invalid, "a scheduler cannot be given a path with a control character: %q", vault)
	}
	switch s.Scheduler {
	case Cron:
		s.forCron(program, vault)
	case Systemd:
		err = s.forSystemd(program, vault)
	case Launchd:
		err = s.forLaunchd(program, vault)
	case Schtasks:
		s.forSchtasks(program, vault)
	default:
		err = fault.New(fault.Usage, "the scheduler %q is none of systemd, cron, launchd and schtasks", scheduler)
	}
	return s, err
}

func hasControlCharacter(text string) bool {
	// OneLine evens out spacing, and takes out control characters as well.
	evenlySpaced := strings.Join(strings.Fields(text), " ")
	return note.OneLine(text) != evenlySpaced || strings.ContainsAny(text, "\r\n")
}

func (s *Setup) forCron(program, vault string) {
	command := shellquote.Join(program, "tick", "--vault", vault)
	command = strings.ReplaceAll(command, "%", `\%`) // which cron takes for a line break
	s.Line = "*/10 * * * * " + command + " >/dev/null 2>&1 " + s.cronComment()
}

// cronComment ends this vault's line in a crontab.
func (s Setup) cronComment() string { return "# " + s.name }

func (s *Setup) forSystemd(program, vault string) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	dir := filepath.Join(config, "systemd", "user")
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace
	argument := strings.ReplaceAll(escape(vault), "$", "$$") // variables are expanded in arguments only
	timer := s.name + ".timer"
	s.Files = []File{
		{filepath.Join(dir, s.name+".service"), fmt.Sprintf(systemdService, escape(program), argument)},
		{filepath.Join(dir, timer), systemdTimer},
	}
	s.Commands = [][]string{
		{"systemctl", "--user", "daemon-reload"},
		{"systemctl", "--user", "enable", "--now", timer},
	}
	s.stop = []string{"systemctl", "--user", "disable", "--now", timer}
	return nil
}

func (s *Setup) forLaunchd(program, vault string) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	file := filepath.Join(home, "Library", "LaunchAgents", s.name+".plist")
	domain := fmt.Sprintf("gui/%d", os.Getuid())
	s.Files = []File{{file, fmt.Sprintf(plist, s.name, xmlText(program), xmlText(vault))}}
	s.Commands = [][]string{{"launchctl", "bootstrap", domain, file}}
	s.stop = []string{"launchctl", "bootout", domain + "/" + s.name}
	return nil
}

func (s *Setup) forSchtasks(program, vault string) {
	file := store.Store{Root: vault}.StatePath(s.name + ".xml")
	// The closing \. keeps a backslash at the end of the path from escaping the quote.
	arguments := fmt.Sprintf(`--headless "%s" tick --vault "%s\."`, program, filepath.Clean(vault))
	s.Files = []File{{file, fmt.Sprintf(windowsTask, xmlText(arguments))}}
	s.Commands = [][]string{{"schtasks", "/Create", "/F", "/TN", s.name, "/XML", file}}
	s.stop = []string{"schtasks", "/Delete", "/F", "/TN", s.name}
}

func xmlText(text string) string {
	var out bytes.Buffer
	_ = xml.EscapeText(&out, []byte(text)) // a buffer takes any write
	return out.String()
}

const systemdService = `[Unit]
Description=Nexus briefing and closeout

[Service]
Type=oneshot
ExecStart="%s" tick --vault "%s"
`

const systemdTimer = `[Unit]
Description=Nexus briefing and closeout

[Timer]
OnCalendar=*:0/10
Persistent=true

[Install]
WantedBy=timers.target
`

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
    <TimeTrigger><Repetition><Interval>PT10M</Interval></Repetition>` +
	`<StartBoundary>2026-01-01T00:00:00</StartBoundary></TimeTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions><Exec><Command>conhost.exe</Command><Arguments>%s</Arguments></Exec></Actions>
</Task>
`
