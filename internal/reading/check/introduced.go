package check

import (
	"bytes"
	"slices"
	"strings"

	"nexus/internal/fault"
	"nexus/vault"
)

// Introduced returns the findings that the changed files have in after, and did
// not have in before. changed maps each file's path in after to its path in before.
func Introduced(before, after *vault.Snapshot, changed map[string]string) []fault.Finding {
	was, is := newRun(before), newRun(after)
	var introduced []fault.Finding
	for path, oldPath := range changed {
		f, old := after.File(path), before.File(oldPath)
		if f == nil {
			continue
		}
		renamed := old == nil || !slices.Equal(namesOf(old), namesOf(f))
		findings := is.checkFile(f, renamed)
		if old != nil && len(findings) > 0 {
			findings = slices.DeleteFunc(findings, alreadyIn(was, old, f, renamed))
		}
		introduced = append(introduced, findings...)
	}
	fault.Sort(introduced)
	return introduced
}

func alreadyIn(was *run, old, now *vault.File, renamed bool) func(fault.Finding) bool {
	key := func(f fault.Finding) [3]string {
		if f.Rule == "frontmatter" && f.Target != "" {
			return [3]string{f.Rule, f.Target, f.Message}
		}
		return [3]string{f.Rule, f.Target}
	}
	had := map[[3]string]int{}
	for _, f := range was.checkFile(old, renamed) {
		had[key(f)]++
	}
	head := old.Head()
	malformed := head.FrontProblem.Text != "" || head.Unreadable.Text != ""
	before, _ := old.Read()
	after, _ := now.Read()
	lines := bytes.Split(after, []byte{'\n'})
	sameLine := func(f fault.Finding) bool {
		return f.Line <= len(lines) && bytes.Contains(before, bytes.TrimSpace(lines[f.Line-1]))
	}
	return func(f fault.Finding) bool {
		switch {
		case f.Rule == "frontmatter" && f.Target == "":
			// Having no frontmatter is no licence to write a malformed one.
			return malformed || !head.HasFront && !now.Head().HasFront && now.Head().FrontProblem.Text == ""
		case f.Rule == "secret":
			return sameLine(f) && had[key(f)] > 0
		case had[key(f)] > 0:
			had[key(f)]--
			return true
		case f.Rule == "frontmatter" && strings.Contains(f.Message, isMissing):
			return malformed || !head.HasFront
		}
		// What a malformed frontmatter hid was there all the same.
		return malformed && sameLine(f)
	}
}
