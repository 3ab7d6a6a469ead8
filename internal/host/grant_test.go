package host

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/kballard/go-shellquote"
)

func TestGeminiMayWriteOnlyWithinTheVault(t *testing.T) {
	t.Parallel()
	inCode := regexp.MustCompile(geminiPattern(Setup{Vault: "/a.b/vault"}))
	inVault := regexp.MustCompile(geminiPattern(Setup{Connection: Connection{Dir: "/a.b/vault"}, Vault: "/a.b/vault"}))
	for path, want := range map[string][2]bool{
		"/a.b/vault/wiki/чай v1.2.md": {true, true},
		`\a.b\vault\a.md`:             {true, true},
		"wiki/a.md":                   {false, true},
		"/a.b/vault/../a.md":          {},
		"/a.b/vault/wiki/../../a.md":  {},
		`/a.b/vault/a"/../../a.md`:    {},
		"/a.b/vault/.git/config":      {},
		"/a.b/vault2/a.md":            {},
		"/axb/vault/a.md":             {},
		"../a.md":                     {},
		"~/a.md":                      {},
		`C:\a.md`:                     {},
	} {
		arguments := fmt.Sprintf("{\x00\"file_path\":%q\x00}", path)
		if got := [2]bool{inCode.MatchString(arguments), inVault.MatchString(arguments)}; got != want {
			t.Errorf("%s from a repository and from the vault: got %v, want %v", path, got, want)
		}
	}
}

func TestAWordOfAHooksCommandStaysOneWord(t *testing.T) {
	t.Parallel()
	for word, want := range map[string]string{
		"C:/Users/O'Brien/vault": `"C:/Users/O'Brien/vault"`,
		"/my $vault; `x`":        "'/my $vault; `x`'",
		"/заметки":               "/заметки",
		"it's $HOME":             `'it'\''s $HOME'`,
	} {
		got := quoted(word)
		if split, _ := shellquote.Split(got); got != want || len(split) != 1 || split[0] != word {
			t.Errorf("%s is quoted as %s, want %s", word, got, want)
		}
	}
}
