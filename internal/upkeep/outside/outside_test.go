package outside_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/edit"
	"nexus/internal/upkeep/outside"
)

const teaPath = "ops/tea.md"

func teaVault(t *testing.T) *testvault.Vault {
	v := testvault.English(t)
	v.Save(teaPath, "tea\n")
	v.Sync()
	return v
}

// told returns the entries with some ids, each on a line: who, what, why, and its files.
func told(v *testvault.Vault, ids []string) string {
	var lines []string
	for _, id := range ids {
		e := testvault.Must(v.Snapshot().FindEntry(id))
		line := fmt.Sprintf("%s %s %q", e.Agent, e.Action, e.Message)
		for _, c := range e.Changes {
			line += fmt.Sprintf(", %s %s", c.Kind, c.Path)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestSync(t *testing.T) {
	t.Parallel()
	madeUpKey := "AKIA" + strings.Repeat("Q", 16)
	for _, c := range []struct {
		name   string
		happen func(v *testvault.Vault)
		// want is in the new entries and the warnings.
		want        []string
		uncommitted string
	}{
		{
			name: "edits, hidden files too, are one entry",
			happen: func(v *testvault.Vault) {
				v.Save(teaPath, "chai\n")
				v.Save(".obsidian/hotkeys.json", "{}\n")
				v.Save(".obsidian/workspace.json", "{}\n")
			},
			want: []string{"external sync", "created .obsidian/hotkeys.json, changed ops/tea.md", "!workspace"},
		},
		{
			name: "a rename is a move",
			happen: func(v *testvault.Vault) {
				v.Check(os.Rename(filepath.Join(v.Root, teaPath), filepath.Join(v.Root, "ops/chai.md")))
			},
			want: []string{"moved ops/chai.md", "!removed"},
		},
		{
			name: "a credential stays out of git, and the rest goes in",
			happen: func(v *testvault.Vault) {
				v.Save(teaPath, "tea\n"+madeUpKey+"\n")
				v.Save("ops/cup.md", "cup\n")
			},
			want:        []string{"ops/tea.md:2: warning secret", "created ops/cup.md", "!" + madeUpKey},
			uncommitted: " M ops/tea.md\n",
		},
		{
			name: "a person's commit gets an entry",
			happen: func(v *testvault.Vault) {
				v.Git("rm", "-q", teaPath)
				v.Git("commit", "-qm", "No more tea")
			},
			want: []string{`external commit "No more tea (by person)", removed ops/tea.md`},
		},
		{
			name: "an amended entry gets one for what was added",
			happen: func(v *testvault.Vault) {
				v.Save("ops/cup.md", "cup\n")
				v.Git("add", "ops/cup.md")
				v.Git("commit", "-q", "--amend", "--no-edit")
			},
			want: []string{"Amended or rebased: ", "created ops/cup.md", "!created ops/tea.md"},
		},
		{
			name:   "an empty commit gets none",
			happen: func(v *testvault.Vault) { v.Git("commit", "-q", "--allow-empty", "-m", "Nothing") },
			want:   []string{"!commit"},
		},
		{
			name:   "an entry that git revert took along comes back",
			happen: func(v *testvault.Vault) { v.Git("revert", "--no-edit", "HEAD") },
			want:   []string{"Repair log.md after a merge or a revert: 1 entry restored", "removed ops/tea.md"},
		},
		{
			name: "a merge is not credited with what it took as it came",
			happen: func(v *testvault.Vault) {
				v.Git("checkout", "-qb", "side")
				v.Save(teaPath, "chai\n")
				v.Git("commit", "-qam", "Chai")
				v.Git("checkout", "-q", "-")
				v.Git("merge", "-q", "--no-ff", "-m", "Join", "side")
			},
			want: []string{`"Chai (by person)", changed ops/tea.md`, "!Join"},
		},
		{
			name: "but it is with what it dropped",
			happen: func(v *testvault.Vault) {
				v.Git("checkout", "-qb", "side")
				v.Save(teaPath, "chai\n")
				v.Git("commit", "-qam", "Chai")
				v.Git("checkout", "-q", "-")
				v.Git("merge", "-q", "--strategy=ours", "-m", "Join", "side")
			},
			want: []string{`"Join (by person)", changed ops/tea.md`},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			v := teaVault(t)
			c.happen(v)
			result := v.Sync()
			expect.Text(t, told(v, result.Entries)+fmt.Sprint(result.Warnings), c.want...)
			expect.Equal(t, "what is uncommitted", v.Git("status", "--porcelain"), c.uncommitted)
			expect.Equal(t, "entries of a second sync", told(v, v.Sync().Entries), "")
		})
	}
}

func TestWhatHasNoRev(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no executable bit, and symlinks only by privilege")
	}
	t.Parallel()
	v := teaVault(t)
	v.Git("config", "core.filemode", "true") // as in a clone that git made
	v.Check(os.Chmod(filepath.Join(v.Root, teaPath), 0o755))
	v.Check(os.Symlink("tea.md", filepath.Join(v.Root, "ops/link.md")))
	result := v.Sync()
	expect.Text(t, told(v, result.Entries), "Executable bit: "+teaPath)
	expect.Text(t, fmt.Sprint(result.Warnings), "left uncommitted, because it is a symlink")
	expect.Equal(t, "what is uncommitted", v.Git("status", "--porcelain"), "?? ops/link.md\n")
}

func TestAFileThatIsBeingTypedIsLeftForLater(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	v.Save(teaPath, "te")
	v.Save("ops/cup.md", "cup\n")
	request := outside.SyncRequest{Typing: func(file string) bool { return file == teaPath }}
	result := testvault.Must(v.As("").Sync(t.Context(), request))
	expect.Text(t, told(v, result.Entries), "created ops/cup.md", "!"+teaPath)
}

func TestAccept(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, source := range []string{"raw/edited.md", "raw/gone.md", "raw/intact.md"} {
		testvault.Must(v.As("hermes").Write(t.Context(), edit.WriteRequest{Path: source, Content: source}))
	}
	v.Save(teaPath, "tea\n")
	v.Sync()
	v.Save("raw/edited.md", "other words\n")
	v.Check(os.Remove(filepath.Join(v.Root, "raw/gone.md")))
	v.Save("SCHEMA.md", v.Read("SCHEMA.md")+"\nOne more rule.\n")
	v.Save("log.md", strings.Replace(v.Read("log.md"), "Start the vault", "Begin the vault", 1))
	v.Sync()
	for _, c := range []struct {
		name, agent, file string
		code              fault.Code
		want              string // in the refusal, or in the entry
	}{
		{"only by the owner", "hermes", "raw/edited.md", fault.Denied, "only the owner accepts"},
		{"an edited source", "owner", "raw/edited.md", "", "accepted raw/edited.md"},
		{"a removed source", "owner", "raw/gone.md", "", "accepted raw/gone.md"},
		{"the rules", "owner", "SCHEMA.md", "", "accepted SCHEMA.md"},
		{"a reworded entry", "owner", "log.md", "", "accepted log.md"},
		{"a source that is as it was", "owner", "raw/intact.md", "", "!accepted"},
		{"a file that never was", "owner", "raw/never.md", fault.NotFound, "never"},
		{"an ordinary note", "owner", teaPath, fault.Usage, "nexus sync records other outside edits."},
	} {
		t.Run(c.name, func(t *testing.T) {
			result, err := v.As(c.agent).Accept(t.Context(), outside.AcceptRequest{Paths: []string{c.file}})
			expect.Refusal(t, err, c.code, c.want)
			if err == nil {
				expect.Text(t, told(v, strings.Fields(result.ID)), c.want)
			}
		})
	}
}
