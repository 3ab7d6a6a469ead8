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

func TestRedactKnowsAPasswordByWhatStandsBeforeIt(t *testing.T) {
	const secret = "Hunter4x9"
	for _, form := range []string{
		"the password is: *", "password – *", "ПАРОЛЬ:\u00a0*", "пароль от wifi: *", "мой пароль *, не забудь",
		"the password for prod is *.", "пароль:\n*", "config['password'] = '*'", `{\"password\": \"*\"}`,
		"DB_PASS=*", "Server=a;Pwd=*;", "psql --password * db", "mysql -u root -p* db", "curl -u admin:* host",
		"<password>*</password>", "| password | * |", "?password=*&next=1", "postgres://app:*@host/db",
	} {
		clean, _ := note.Redact(strings.Replace(form, "*", secret, 1))
		expect.Equal(t, form, clean, strings.Replace(form, "*", note.Redacted, 1))
	}
}

func TestRedactLeavesNoPartOfAValue(t *testing.T) {
	for form, values := range map[string][]string{
		"password: * ok":             {"aB3&Lq7zP99", "Tr0ub(4dor)x", "$ecret2024", "Yourdog2024!", "Sunshine!"},
		`password = "*"`:             {"correct horse battery 9", "swordfish"},
		"PASSWORD=*":                 {"swordfish"},
		"SECRET_KEY = '*'":           {"django-insecure-x7#k2(m!p9@q4$w8"},
		"SECRET_KEY_BASE=*":          {madeUp},
		`os.environ["API_KEY"]="*"`:  {madeUp},
		"ключ API: *":                {madeUp},
		"Cookie: *\nHost: a":         {"sessionid=" + madeUp + "; theme=dark"},
		"redis://:*@host":            {"p@ssw0rd", "ab/cd1234"},
		"Bearer *":                   {"eyJ" + madeUp + ".eyJ" + strings.Repeat(madeUp, 200) + "." + madeUp},
		"hooks.slack.com/services/*": {"T1/B2/" + madeUp},
	} {
		for _, value := range values {
			clean, _ := note.Redact(strings.Replace(form, "*", value, 1))
			expect.Equal(t, value, clean, strings.Replace(form, "*", note.Redacted, 1))
		}
	}
}

func TestRedactLeavesTalkOfCredentials(t *testing.T) {
	for _, text := range []string{
		"the password is stored in the vault", "password = os.environ['DB1']", "password: ${DB_PASSWORD1}",
		"token = tokenizer.next_token_of_line", "max_tokens: 4096", "api_key=YOUR_API_KEY_123456789",
		"http://localhost:8080/a@b", "commit 3ab50ce169acbe792ca3e17c010198feda1a21a2", "Your password is incorrect!",
		"token = tokenizer.encode_plus_v2(text)", "hash the password with pbkdf2_sha256 or argon2id",
		"password=password", "https://user:pass@host",
		"docker run -u 1000:1000", "pwd: /home/user1", "the password in config2.yaml", `"password": "Enter a password"`,
		"password = $DB_PASSWORD1", "mysql -p database", "пароль сменили 2026-03-02", "password: string",
	} {
		clean, count := note.Redact(text)
		expect.Equal(t, text, clean, text)
		expect.Equal(t, "count in "+text, count, 0)
	}
}
