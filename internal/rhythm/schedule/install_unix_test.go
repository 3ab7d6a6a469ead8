//go:build unix

package schedule_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/rhythm/schedule"
)

const program = "/opt/nexus"

// machine has a home folder of its own, and on its PATH only scripts that take notes.
type machine struct {
	t                *testing.T
	home, bin, vault string
}

func newMachine(t *testing.T) machine {
	m := machine{t: t, home: t.TempDir(), bin: t.TempDir(), vault: t.TempDir()}
	t.Setenv("HOME", m.home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("PATH", m.bin)
	for _, name := range []string{"systemctl", "launchctl", "schtasks"} {
		m.script(name, `echo "$@" >>"$HOME/calls"`)
	}
	m.script("loginctl", "echo Linger=yes")
	m.script("crontab", `
		copy() { while IFS= read -r line; do printf '%s\n' "$line"; done; }
		if [ "$1" != -l ]; then copy >"$HOME/table"
		elif [ -f "$HOME/table" ]; then copy <"$HOME/table"
		else echo "no crontab for you" >&2; exit 1; fi`)
	return m
}

func (m machine) save(file, text string) {
	if err := os.WriteFile(file, []byte(text), 0o755); err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) script(name, body string) {
	m.save(filepath.Join(m.bin, name), "#!/bin/sh\n"+body+"\n")
}

func (m machine) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(m.home, name))
	return string(data)
}

func (m machine) install(scheduler string) (schedule.Setup, error) {
	today := func() (time.Time, error) { return march(2), nil }
	return schedule.Request{Scheduler: scheduler, Program: program}.Install(m.vault, today)
}

func (m machine) remove(scheduler string) {
	testvault.Must(schedule.Request{Scheduler: scheduler, Program: program}.Remove(m.vault))
}

func (m machine) firstDay() time.Time { return testvault.Must(schedule.State.Read(m.vault)).First }

func TestWhatEachSchedulerIsGiven(t *testing.T) {
	m := newMachine(t)
	const vault = "/my notes/100% $A & B"
	for scheduler, want := range map[schedule.Scheduler][]string{
		schedule.Cron: {`*/10 * * * * /opt/nexus tick --vault '/my notes/100\% $A & B' >/dev/null 2>&1 # nexus-`},
		schedule.Systemd: {
			m.home + "/.config/systemd/user/nexus-", "OnCalendar=*:0/10",
			`ExecStart="/opt/nexus" tick --vault "/my notes/100%% $$A & B"`,
		},
		schedule.Launchd: {m.home + "/Library/LaunchAgents/nexus-", "<string>/my notes/100% $A &amp; B</string>"},
		schedule.Schtasks: {
			"<Interval>PT10M</Interval></Repetition><StartBoundary>",
			`tick --vault &#34;/my notes/100% $A &amp; B\.&#34;`,
		},
	} {
		t.Run(string(scheduler), func(t *testing.T) {
			setup := testvault.Must(schedule.For(scheduler, program, vault))
			expect.Text(t, fmt.Sprint(setup.Line, setup.Files), want...)
		})
	}
}

func TestInstallAndRemove(t *testing.T) {
	for _, c := range []struct{ scheduler, on, off, start string }{
		{"systemd", "--user enable --now nexus-", "--user disable --now nexus-", "[Unit]"},
		{"launchd", "bootstrap gui/", "bootout gui/", "<?xml"},
		{"schtasks", "/Create /F /TN nexus-", "/Delete /F /TN nexus-", "\xff\xfe<\x00"},
	} {
		t.Run(c.scheduler, func(t *testing.T) {
			m := newMachine(t)
			m.remove(c.scheduler)
			expect.Equal(t, "calls to remove what is not there", m.read("calls"), "")

			setup := testvault.Must(m.install(c.scheduler))
			written := string(testvault.Must(os.ReadFile(setup.Files[0].Path)))
			expect.Equal(t, "the start of the file", written[:len(c.start)], c.start)
			expect.Text(t, m.read("calls"), c.on)
			expect.Equal(t, "warnings", setup.Warnings, nil)
			expect.Equal(t, "the first day", m.firstDay(), march(2))

			m.save(filepath.Join(m.home, "calls"), "")
			m.remove(c.scheduler)
			expect.Text(t, m.read("calls"), c.off)
			expect.Equal(t, "is installed", setup.IsInstalled(), false)
			expect.Equal(t, "the first day", m.firstDay(), time.Time{})
		})
	}
}

func TestACrontabKeepsItsOtherLines(t *testing.T) {
	const backup = "0 3 * * * backup\n"
	m := newMachine(t)
	line := testvault.Must(m.install("cron")).Line + "\n"
	expect.Equal(t, "a first crontab", m.read("table"), line)

	m.save(filepath.Join(m.home, "table"), strings.Replace(line, program, "/old/nexus", 1)+backup)
	testvault.Must(m.install("cron"))
	expect.Equal(t, "after another install", m.read("table"), backup+line)
	m.remove("cron")
	expect.Equal(t, "after removal", m.read("table"), backup)
}

func TestATimerThatStopsAtLogoutIsWarnedOf(t *testing.T) {
	m := newMachine(t)
	m.script("loginctl", "echo Linger=no")
	expect.Text(t, fmt.Sprint(testvault.Must(m.install("systemd")).Warnings), "turn it on with loginctl enable-linger")
}

func TestAFailedInstallLeavesNothing(t *testing.T) {
	for _, c := range []struct {
		name, scheduler string
		spoil           func(machine)
		code            fault.Code
		words           []string
	}{
		{"an unknown scheduler", "sundial", func(machine) {}, fault.Usage, []string{`"sundial" is none of systemd`}},
		{"a scheduler that refuses", "systemd", func(m machine) {
			m.script("systemctl", "echo no bus >&2; exit 1")
		}, fault.Failed, []string{"systemctl failed: exit status 1: no bus", "--scheduler", "nexus schedule print"}},
		{"a crontab that cannot be read", "cron", func(m machine) {
			m.script("crontab", `if [ "$1" = -l ]; then exit 1; fi; echo written >"$HOME/table"`)
		}, fault.Failed, []string{"crontab failed"}},
		{"a vault that can keep no state", "cron", func(m machine) {
			m.save(filepath.Join(m.vault, ".nexus"), "")
		}, fault.Failed, []string{".nexus"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMachine(t)
			c.spoil(m)
			setup, err := m.install(c.scheduler)
			expect.Refusal(t, err, c.code, c.words...)
			expect.Equal(t, "is installed", setup.IsInstalled(), false)
			expect.Equal(t, "the crontab", m.read("table"), "")
		})
	}
}

func TestRequestsThatInstallNothing(t *testing.T) {
	m := newMachine(t)
	for _, c := range []struct {
		name    string
		request schedule.Request
		code    fault.Code
		words   string
	}{
		{"a dry run", schedule.Request{Program: program, DryRun: true}, "", ""},
		{"a program that will be gone", schedule.Request{Program: "nexus"}, fault.Usage, "built by go run"},
		{"a line break in a path", schedule.Request{Program: "/opt/a\nb"}, fault.Invalid, "control character"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := c.request.Install(m.vault, nil)
			expect.Refusal(t, err, c.code, c.words)
			expect.Equal(t, "files in the home folder", len(testvault.Must(os.ReadDir(m.home))), 0)
		})
	}
}
