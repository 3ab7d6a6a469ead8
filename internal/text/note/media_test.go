package note_test

import (
	"cmp"
	"testing"

	"nexus/internal/fixture/expect"
	"nexus/internal/text/note"
)

func TestTheFileThatAnHTMLTagShowsIsAQuietLink(t *testing.T) {
	t.Parallel()
	const moved = "new/Tom%27s%20%26%20b.png"
	for text, want := range map[string]string{
		`See <img width="9" src="old/a%20b.png"> here.`: `See <img width="9" src="` + moved + `"> here.`,
		"<div>\n<IMG SRC = 'old/a b.png' />\n</div>":    "<div>\n<IMG SRC = '" + moved + "' />\n</div>",
		`<video><source src="old/a b.png#t=3"></video>`: `<video><source src="` + moved + `#t=3"></video>`,
		"<img alt='a>b'\n src=old/a%20b.png>":           "<img alt='a>b'\n src=" + moved + ">",
		`<img src="old&sol;a b.png?raw=1">`:             `<img src="` + moved + `?raw=1">`,
		`<img data-src="old/a b.png">`:                  "",
		`<img src="https://a.example/a.png">`:           "",
		`<img src="data:image/png;base64,AAAA">`:        "",
		`\<img src="old/a b.png">`:                      "",
		"`<img src=\"old/a b.png\">`":                   "",
	} {
		relinked, err := note.Relink("a.md", []byte(text), func(link note.Link) note.Retarget {
			expect.Equal(t, "its name", link.Name(), "old/a b.png")
			expect.Equal(t, "whether it is quiet", link.Quiet, true)
			return note.Retarget{Name: "new/Tom's & b.png"}
		})
		expect.Equal(t, "the error", err, nil)
		expect.Equal(t, text, string(relinked), cmp.Or(want, text))
	}
}
