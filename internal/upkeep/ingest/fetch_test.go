package ingest_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"nexus/internal/fault"
	"nexus/internal/fixture/testvault"
	"nexus/internal/service"
	"nexus/internal/upkeep/ingest"
)

func TestPublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true:  "8.8.8.8 2a00:1450::1",
		false: "127.0.0.1 ::1 0.0.0.0 :: 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 fc00::1 fe80::1 ::ffff:10.0.0.1 64:ff9b::a00:1 224.0.0.1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if ingest.Public(netip.MustParseAddr(address)) != want {
				t.Errorf("%s should be public: %v", address, want)
			}
		}
	}
}

// pdf makes a one-page PDF that draws content.
func pdf(content string) string {
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 300] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content), "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"}
	file, table := "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", file, table, len(file))
}

func TestURLs(t *testing.T) {
	bodies := map[string]string{"/text.pdf": pdf("BT /F1 12 Tf 20 200 Td (Walruses dive) Tj ET"), "/scan.pdf": pdf("0 0 9 9 re f"), "/torn.pdf": "%PDF-1.4\ntorn",
		"/table": "<html><table><tr><td>alpha</td><td>12</td></tr></table>", "/nested": "<html><table><tr><td>alpha</td><td>12</td><td><table><tr><td>34</td></tr></table></td></tr></table>",
		"/page": "<html><head><meta charset=windows-1251><title>T</title></head><body><p>\xd7\xe0\xe9 \xe3\xee\xf2\xee\xe2</p><script>hidden()</script></body></html>"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, known := bodies[r.URL.Path]; {
		case r.URL.Path == "/huge":
			w.Header().Set("Content-Length", "100000000")
		case r.URL.Path == "/page":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, body)
		case known:
			fmt.Fprint(w, body)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	v := testvault.English(t)
	take := func(ctx context.Context, path string) (service.IngestResult, error) {
		return v.As("hermes").Ingest(ctx, ingest.Request{Sources: []string{server.URL + path}})
	}
	for path, want := range map[string]string{"/text.pdf": "Walruses dive", "/scan.pdf": "no text", "/torn.pdf": "text", "/page": "Чай готов", "/table": "alpha | 12", "/nested": "12 | 34"} {
		stored := testvault.Must(take(t.Context(), path)).Sources[0]
		if text := v.Read(stored.Path); v.Read(stored.Original) != bodies[path] || !strings.Contains(text, want) || !strings.Contains(text, server.URL+path) || strings.Contains(text, "hidden") {
			t.Errorf("%s was stored as %+v:\n%s", path, stored, text)
		}
	}
	for path, want := range map[string]string{"/huge": "90 MiB", "/missing": "404"} {
		if _, err := take(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", path, err)
		}
	}
	if _, err := ingest.Fetch(t.Context(), server.URL+"/page", ingest.Reach{}); !fault.Is(err, fault.Denied) {
		t.Errorf("an agent reached loopback: %v", err)
	}
}
