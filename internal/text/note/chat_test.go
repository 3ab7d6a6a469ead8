package note_test

import (
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/note"
)

func TestANoteReadsAsPlainTextInAChat(t *testing.T) {
	t.Parallel()
	const typed = `2*3, __init__, C:\new, [[not a link]] and ~~this~~`
	for text, want := range map[string]string{
		"---\ntype: x\n---\n# Day\r\n\r\n" + note.RegionBegin + "\n## Today's [[plans/a|plan]]": "Day\n\nToday's plan:",

		"**[[wiki/atlas|Atlas]]** and [[Полка]], [a page](a%20b.md)": "Atlas and Полка, a page",
		"- *Decided:* New. *In place of:* ~~Old \\*~~ · codex [[a#^f8bc3b70|f8bc3b70]]": "• Decided: New. " +
			"In place of: “Old *” · codex",
		"- Due\n  - Atlas `523b7622`":                           "• Due\n  • Atlas",
		"- [x] Ship\n- [ ] Rest":                                "✓ Ship\n• Rest",
		"New: broken links `broken-link`: [[a]]":                "New: broken links: a",
		"Delete *.tmp, check 2 * 3, a_b_c, _this_ ==hi== **I**": "Delete *.tmp, check 2 * 3, a_b_c, this hi I",
		"Read [the RFC](https://example.com/rfc)":               "Read the RFC (https://example.com/rfc)",

		"9 changes. `nexus log`":               "9 changes. (nexus log)",
		"5 warnings: `nexus lint`, in `a_*_b`": "5 warnings: nexus lint, in a_*_b",
		note.Escape(typed):                     typed,
	} {
		expect.Equal(t, text, note.ForChat([]byte(text)), want+"\n")
	}
}
