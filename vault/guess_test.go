package vault_test

import "testing"

func TestWhatABrokenLinkProbablyMeant(t *testing.T) {
	t.Parallel()
	snap := vaultWith(t, files{
		"wiki/green-tea.md":        "---\ntitle: Sencha\naliases: [Matcha, Drink]\n---\n",
		"wiki/coffee.md":           "---\naliases: [Drink]\n---\n",
		"wiki/resign.md":           "",
		"wiki/chapter1.md":         "",
		"2025/budget.md":           "",
		"raw/2026-03-02-report.md": "",
	}).Snapshot()
	for _, c := range []struct{ name, file, why string }{
		{"sencha", "wiki/green-tea.md", "alias"},
		{"Matcha", "wiki/green-tea.md", "alias"},
		{"Green Tea", "wiki/green-tea.md", "separators"},
		{"old/green-tea", "wiki/green-tea.md", "moved"},
		{"report", "raw/2026-03-02-report.md", "moved"},
		{"cofee", "wiki/coffee.md", "typo"},
		{"re-sign", "wiki/resign.md", "typo"},
		{"2026/budget", "2025/budget.md", "typo"},
		{"Drink", "", ""},    // two pages have it
		{"chapter2", "", ""}, // the next in a series
		{"walrus", "", ""},
	} {
		got := snap.Guess(c.name)
		if pathOf(got.File) != c.file || got.Why != c.why {
			t.Errorf("[[%s]] is taken for %q (%s), want %q (%s)", c.name, pathOf(got.File), got.Why, c.file, c.why)
		}
	}
}
