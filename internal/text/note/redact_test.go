package note_test

import (
	"strings"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/note"
)

// The made-up keys are joined from parts, so that no scanner takes this file for a leak.
var (
	madeUp   = strings.Repeat("aB3", 12)
	pemStart = "-----BEGIN " + "RSA PRIVATE KEY-----\n" + madeUp + "\n" + madeUp
	withKeys = map[string]string{
		"use ghp_" + madeUp + " there":                      "use * there",
		"bot 123456789:AA" + madeUp[:33] + ".":              "bot *.",
		"sk-" + "ant-" + strings.Repeat(madeUp, 20) + " ok": "* ok",
		pemStart + "\nab==\n-----END RSA PRIVATE KEY-----.": "*.",
		pemStart + "\n\nIs it right?":                       "*\n\nIs it right?",
		`"a\nghp_` + madeUp + `"`:                           `"a\n*"`,
		"?key%3Dghp_" + madeUp:                              "?key%3D*",
		"postgres://app:swordfish@db/app":                   "postgres://app:*@db/app",
		`{"password": "hunter22"}`:                          `{"password": "*"}`,
		"Пароль: qwerty123 от базы":                         "Пароль: * от базы",
		"AWS_SECRET_ACCESS_KEY=" + madeUp + "/x":            "AWS_SECRET_ACCESS_KEY=*",
		"GITHUB_TOKEN=ghp_" + madeUp:                        "GITHUB_TOKEN=*",
		"Authorization: Bearer " + madeUp:                   "Authorization: Bearer *",
		"eyJ" + madeUp + ".eyJ" + madeUp + "." + madeUp:     "*",
	}
)

func TestRedactTakesOutTheWholeCredential(t *testing.T) {
	for text, want := range withKeys {
		clean, count := note.Redact(text)
		expect.Equal(t, text, clean, strings.ReplaceAll(want, "*", note.Redacted))
		expect.Equal(t, "count in "+text, count, 1)
		_, again := note.Redact(clean)
		expect.Equal(t, "count in "+clean, again, 0)
	}
}

func TestRedactLeavesTalkOfCredentials(t *testing.T) {
	for _, text := range []string{
		"the password is stored in the vault", "password = os.environ['DB1']", "password: ${DB_PASSWORD1}",
		"token = tokenizer.next_token_of_line", "max_tokens: 4096", "api_key=YOUR_API_KEY_123456789",
		"http://localhost:8080/a@b", "commit 3ab50ce169acbe792ca3e17c010198feda1a21a2", "Your password is incorrect!",
	} {
		clean, count := note.Redact(text)
		expect.Equal(t, text, clean, text)
		expect.Equal(t, "count in "+text, count, 0)
	}
}
