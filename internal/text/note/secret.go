package note

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"nexus/internal/text/filename"
	"nexus/internal/text/lazy"
)

// A credential is known by its issuer's prefix. Guessing from entropy would
// flag every hash and public key in a technical wiki.
type credential struct {
	kind, prefix string
	rest         *lazy.Pattern
	// inWord allows the prefix to follow a letter or digit.
	inWord bool
}

// atStart matches only where the text begins.
func atStart(expr string) *lazy.Pattern { return lazy.Regexp("^(?:" + expr + ")") }

const googleKey, privateKeyKind = "a Google API key", "a private key"

// privateKey is the rest of a PEM block's first line, any headers, and the start of the key itself.
const privateKey = `[A-Z ]*PRIVATE KEY[A-Z ]*-----` + `(?:\s|\\n|>|[\w-]+: [^\n]*\n)*` + `[A-Za-z0-9+/]{16,}`

var credentials = []credential{
	{kind: privateKeyKind, prefix: "-----BEGIN ", rest: atStart(privateKey), inWord: true},
	{kind: "an AWS access key", prefix: "AKIA", rest: atStart(`[A-Z0-9]{16}\b`)},
	{kind: "a GitHub token", prefix: "ghp_", rest: atStart(`[A-Za-z0-9]{36,}`)},
	{kind: "a GitHub token", prefix: "gho_", rest: atStart(`[A-Za-z0-9]{36,}`)},
	{kind: "a GitHub token", prefix: "ghs_", rest: atStart(`[A-Za-z0-9]{36,}`)},
	{kind: "a GitHub token", prefix: "github_pat_", rest: atStart(`\w{50,}`)},
	{kind: "a GitLab token", prefix: "glpat-", rest: atStart(`[\w-]{20,}`)},
	{kind: "an API key", prefix: "sk-", rest: atStart(`(?:ant|proj|svcacct|admin|or)-[\w-]{32,}|[A-Za-z0-9]{32,}`)},
	{kind: "a Stripe key", prefix: "sk_live_", rest: atStart(`[A-Za-z0-9]{20,}`)},
	{kind: "a Slack token", prefix: "xox", rest: atStart(`[abprs]-\d{6,}-[A-Za-z0-9-]{16,}`)},
	{kind: googleKey, prefix: "AIza", rest: atStart(`[\w-]{35}`)},
	{kind: "a Hugging Face token", prefix: "hf_", rest: atStart(`[A-Za-z0-9]{34,}`)},
	{kind: "an npm token", prefix: "npm_", rest: atStart(`[A-Za-z0-9]{36}`)},
	{kind: "a Telegram bot token", prefix: ":AA", rest: atStart(`[\w-]{33}`), inWord: true},
	{kind: "a Nexus token", prefix: "nxs_", rest: atStart(`[A-Za-z0-9]{26,}`)},
}

// FindSecrets returns the line and kind of each credential in data.
func FindSecrets(data []byte) []Mark {
	var marks []Mark
	var lines lineIndex
	for _, c := range credentials {
		for at := 0; ; {
			i := bytes.Index(data[at:], []byte(c.prefix))
			if i < 0 {
				break
			}
			start := at + i
			at = start + len(c.prefix)
			if !c.startsAt(data, start) {
				continue
			}
			if lines == nil {
				lines = indexLines(data)
			}
			marks = append(marks, Mark{lines.at(start), c.kind})
		}
	}
	slices.SortStableFunc(marks, func(a, b Mark) int { return a.Line - b.Line })
	return marks
}

// startsAt reports whether the prefix that stands at start begins a real credential.
func (c credential) startsAt(data []byte, start int) bool {
	followsWord := start > 0 && (isASCIILetter(data[start-1]) || isDigit(data[start-1]))
	if followsWord && !c.inWord {
		return false
	}
	rest := data[start+len(c.prefix):]
	key := c.rest.Find(rest[:min(len(rest), 400)])
	return key != nil && !isPlaceholder(key)
}

// secretsInAttachment skips binary files, and the browser keys that public web
// pages carry by design.
func secretsInAttachment(name string, data []byte) []Mark {
	if len(data) > MaxBytes || bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 {
		return nil
	}
	isWebPage := strings.HasPrefix(strings.ToLower(path.Ext(name)), ".htm")
	return slices.DeleteFunc(FindSecrets(data), func(m Mark) bool { return isWebPage && m.Text == googleKey })
}

// isPlaceholder recognises what documentation puts where a key would go.
func isPlaceholder(key []byte) bool {
	lower := bytes.ToLower(key)
	return bytes.Contains(lower, []byte("example")) ||
		bytes.Contains(lower, []byte("xxxxxxxx")) ||
		bytes.Contains(lower, []byte("your"))
}

// Secrets returns the credentials in a file of any kind.
func Secrets(name string, data []byte) []Mark {
	if filename.IsNote(name) {
		return FindSecrets(data)
	}
	return secretsInAttachment(name, data)
}
