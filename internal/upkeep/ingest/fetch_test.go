package ingest_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path"
	"strings"
	"sync/atomic"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/sample"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/ingest"
)

func TestPublic(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, addresses string
		want            bool
	}{
		{"the internet", "8.8.8.8 2a00:1450::1 64:ff9b::808:808", true},
		{"this machine", "127.0.0.1 ::1 0.0.0.0 ::", false},
		{"private networks", "10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 fc00::1", false},
		{"link-local and multicast", "169.254.1.1 fe80::1 224.0.0.1", false},
		{"a private address inside an IPv6 one", "::ffff:10.0.0.1 64:ff9b::a00:1", false},
	} {
		for address := range strings.FieldsSeq(c.addresses) {
			expect.Equal(t, c.name+": "+address+" is public", ingest.Public(netip.MustParseAddr(address)), c.want)
		}
	}
}

// serve returns the URL of a server that lasts as long as the test.
func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func TestDownloads(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	const cells = "<td>alpha</td><td>12</td>"
	for _, c := range []struct {
		name, contentType, body string
		extension               string
		want                    []string // in the companion note
	}{
		{"a PDF", "", sample.PDF(sample.Lines("Seals dive")), ".pdf", []string{"## p. 1\n\nSeals dive"}},
		{"a scan", "", sample.PDF(sample.Drawing), ".pdf", []string{"the PDF has no text; it may be a scan"}},
		{"a torn PDF", "", "%PDF-1.4\ntorn", ".pdf", []string{"it cannot be read: "}},
		{"a table", "", "<html><table><tr>" + cells + "</tr></table>", ".html", []string{"alpha | 12"}},
		{
			"a table in a table", "",
			"<html><table><tr>" + cells + "<td><table><tr><td>34</td></tr></table></td></tr></table>",
			".html", []string{"12 | 34"},
		},
		{
			"a page in another encoding, with a script", "text/html",
			"<html><head><meta charset=windows-1251><title>T</title></head>" +
				"<body><p>\xd7\xe0\xe9 \xe3\xee\xf2\xee\xe2</p><script>hidden()</script></body></html>",
			".html", []string{"title: T\n", "Чай готов", "!hidden"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.extension == ".pdf" { // PDFium takes long to compile
				testvault.SkipUnlessThorough(t)
			}
			address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				if c.contentType != "" {
					w.Header().Set("Content-Type", c.contentType)
				}
				fmt.Fprint(w, c.body)
			})
			withPassword := strings.Replace(address, "://", "://reader:letmein@", 1)
			request := ingest.Request{Sources: []string{withPassword + "/document"}}
			stored := testvault.Must(v.As("hermes").Ingest(t.Context(), request)).Sources[0]
			expect.Equal(t, "the original", v.Read(stored.Original), c.body)
			expect.Equal(t, "its type", path.Ext(stored.Original), c.extension)
			expect.Text(t, v.Read(stored.Path), append(c.want, address+"/document", "!letmein")...)
		})
	}
}

func TestRefusedDownloads(t *testing.T) {
	t.Parallel()
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/huge" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Length", "100000000")
	})
	private := ingest.Reach{PrivateURLs: true}
	for _, c := range []struct {
		name, url string
		reach     ingest.Reach
		code      fault.Code
		want      string
	}{
		{"too large", address + "/huge", private, fault.Invalid, "over the limit of 90 MiB"},
		{"not there", address + "/missing", private, fault.Failed, "answered 404"},
		{"another scheme", strings.Replace(address, "http", "ftp", 1), private, fault.Usage, "not an http or https"},
		{"loopback, where that is out of reach", address, ingest.Reach{}, fault.Denied, "private_urls: true"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := ingest.Fetch(t.Context(), c.url, c.reach)
			expect.Refusal(t, err, c.code, c.want)
		})
	}
}

func TestACancelledDownloadStopsIngest(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	before := v.Files()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "the start of "+r.URL.Path)
		if r.URL.Path == "/second" {
			w.(http.Flusher).Flush()
			cancel()
			<-r.Context().Done()
		}
	})
	request := ingest.Request{Sources: []string{address + "/first", address + "/second", address + "/third"}}
	_, err := v.As("hermes").Ingest(ctx, request)
	expect.Equal(t, fmt.Sprintf("%v is context.Canceled", err), errors.Is(err, context.Canceled), true)
	expect.Equal(t, "files", v.Files(), before)
}

func TestADownloadIsNamedAndPlacedByItsAnswer(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/short":
			http.Redirect(w, r, "/deep/page?X-Amz-Signature=abc", http.StatusFound)
		case "/deep/page":
			fmt.Fprint(w, `<html><title>Deep page</title><p>See <a href="next">the next</a>.`)
		case "/get":
			w.Header().Set("Content-Disposition", `attachment; filename*=UTF-8''..%2F%D0%9F%D0%BB%D0%B0%D0%BD.docx`)
			fmt.Fprint(w, sample.Word("<w:p><w:r><w:t>The plan</w:t></w:r></w:p>"))
		case "/view":
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, "/report?id=7&page_token=abc", http.StatusFound)
		case "/report":
			w.Header().Set("Content-Disposition", "attachment; filename=Annual Report%20(1).html")
			fmt.Fprint(w, "<html><h1>The year</h1><p>With "+r.Header.Get("Cookie"))
		case "/nameless":
			fmt.Fprint(w, sample.Word("<w:p><w:r><w:t>No name</w:t></w:r></w:p>"))
		case "/abs/2401.12345v2":
			fmt.Fprint(w, `<html><title>On kilns</title><p>An abstract.`)
		case "/tea.txt":
			w.Header().Set("Content-Type", "Text/Plain; charset=windows-1251")
			fmt.Fprint(w, "\xd7\xe0\xe9")
		}
	})
	for _, c := range []struct {
		path, name, file string
		want             []string
	}{
		{"/short", "", "deep-page.html", []string{
			"source_url: " + address + "/deep/page\n", "requested_url: " + address + "/short\n",
			"[the next](" + address + "/deep/next)", "!Signature",
		}},
		{"/get", "", "план.docx", []string{"The plan", "!requested_url"}},
		{"/view", "", "annual-report-1.html", []string{"/report?id=7\n", "title: The year", "seen=1"}},
		{"/nameless", "Given", "given.docx", []string{"No name"}},
		{"/abs/2401.12345v2", "", "2401.12345v2.html", []string{"title: On kilns"}},
		{"/tea.txt", "", "tea.md", []string{"Чай"}},
	} {
		request := ingest.Request{Sources: []string{address + c.path}, Name: c.name}
		stored := testvault.Must(v.As("hermes").Ingest(t.Context(), request)).Sources[0]
		expect.Equal(t, c.path, cmp.Or(stored.Original, stored.Path), "raw/2026-03-02-"+c.file)
		expect.Text(t, v.Read(stored.Path), c.want...)
	}
}

func TestAnAddressThatLeadsElsewhereEachTimeIsOneSource(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	var edition atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/latest" {
			http.Redirect(w, r, fmt.Sprint("/edition", edition.Add(1)), http.StatusFound)
			return
		}
		fmt.Fprint(w, "This is "+r.URL.Path)
	})
	request := ingest.Request{Sources: []string{address + "/latest"}}
	first := testvault.Must(v.As("hermes").Ingest(t.Context(), request)).Sources[0]
	second := testvault.Must(v.As("hermes").Ingest(t.Context(), request)).Sources[0]
	expect.Equal(t, "the version before", second.Previous, first.Path)
}

func TestAPageThatOnlyForwardsIsFollowed(t *testing.T) {
	t.Parallel()
	refresh := func(content string) string { return `<html><meta http-equiv="Refresh" content="` + content + `">` }
	pages := map[string]string{
		"/new/article": "<html><p>Seals dive.",
		"/moved":       refresh("0; URL='new/article'") + "<p>This page has moved.",
		"/twice":       refresh("2;/moved"),
		"/read":        refresh("0;url=/new/article") + "<p>" + strings.Repeat("Worth reading. ", 50),
		"/later":       refresh("600;url=/new/article") + "<p>A short notice.",
		"/local":       refresh("0;url=file:///notes.txt"),
		"/plain":       "<html><noscript>" + refresh("0;url=/new/article") + "</noscript><p>A short page.",
		"/quote":       refresh("0;url=o'neil"),
		"/o'neil":      "<html><p>A name.",
		"/empty":       refresh("5; url="),
		"/dead":        refresh("5;url=/gone") + "<p>A notice.",
		"/a":           refresh("0;url=/b"),
		"/b":           refresh("0;url=/a"),
	}
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, pages[r.URL.Path])
	})
	for asked, ended := range map[string]string{
		"/moved": "/new/article", "/twice": "/new/article",
		"/read": "/read", "/later": "/later", "/local": "/local", "/a": "/b",
		"/plain": "/plain", "/quote": "/o'neil", "/empty": "/empty", "/dead": "/dead",
	} {
		s := testvault.Must(ingest.Fetch(t.Context(), site+asked, ingest.Reach{PrivateURLs: true}))
		expect.Equal(t, "where "+asked+" ends", s.URL, site+ended)
		expect.Equal(t, "what is stored", string(s.Data), pages[ended])
	}
}
