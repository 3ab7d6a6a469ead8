package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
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

// pdf makes a one-page PDF that draws content.
func pdf(content string) string {
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 300] /Contents 4 0 R " +
			"/Resources << /Font << /F1 5 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
	}
	file := "%PDF-1.4\n"
	table := "xref\n0 6\n0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", file, table, len(file))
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
		{"a PDF", "", pdf("BT /F1 12 Tf 20 200 Td (Seals dive) Tj ET"), ".pdf", []string{"## p. 1\n\nSeals dive"}},
		{"a scan", "", pdf("0 0 9 9 re f"), ".pdf", []string{"the PDF has no text; it may be a scan"}},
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
