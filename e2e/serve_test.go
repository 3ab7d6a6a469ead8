package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type server struct {
	*vault
	link, base, token string
	stop              func() error
}

func (v *vault) serve(flags ...string) server {
	v.Helper()
	v.nexus("tick") // so that no briefing comes in the middle of a test
	cmd := v.command(binary, append([]string{"serve", "--addr", "127.0.0.1:0", "--json"}, flags...)...)
	out, err := cmd.StdoutPipe()
	ok(v, err)
	ok(v, cmd.Start())
	v.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var started struct{ URL string }
	ok(v, json.NewDecoder(out).Decode(&started))
	s := server{vault: v, link: started.URL}
	s.stop = func() error {
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			return err
		}
		return cmd.Wait()
	}
	s.base, s.token, _ = strings.Cut(started.URL, "/?token=")
	return s
}

// request sends the owner's token, unless a header replaces it.
func (s server) request(method, path string, headers ...string) (status int, header http.Header, body string) {
	s.Helper()
	r, err := http.NewRequest(method, s.base+path, nil)
	ok(s, err)
	r.Header.Set("Authorization", "Bearer "+s.token)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	response, err := http.DefaultTransport.RoundTrip(r)
	ok(s, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	ok(s, err)
	return response.StatusCode, response.Header, string(data)
}

func (s server) answers(want int, method, path string, headers ...string) string {
	s.Helper()
	status, _, body := s.request(method, path, headers...)
	if status != want {
		s.Fatalf("%s %s %q: status %d, want %d:\n%s", method, path, headers, status, want, body)
	}
	return body
}

func (v *vault) eventually(what string, holds func() bool) {
	v.Helper()
	deadline := time.Now().Add(90 * time.Second)
	for !holds() {
		if time.Now().After(deadline) {
			v.Fatalf("never happened: %s", what)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (v *vault) recorded(path string) {
	v.Helper()
	v.eventually(path+" is committed", func() bool {
		inHead := strings.Contains(v.git("ls-tree", "-r", "--name-only", "HEAD"), path)
		return inHead && v.git("--no-optional-locks", "status", "--porcelain") == ""
	})
}

func TestServeRecordsEdits(t *testing.T) {
	for name, flags := range map[string][]string{"events": nil, "polling": {"--poll"}} {
		t.Run(name, func(t *testing.T) {
			s := teaVault(t).with("NEXUS_NOW=2030-01-01T09:00:00Z").serve(append(flags, "--quiet", "300ms")...)
			s.save("notes/new/deep/.a.tmp", "An atomic save\n")
			ok(t, os.Rename(s.path("notes/new/deep/.a.tmp"), s.path("notes/new/deep/a.md")))
			s.recorded("notes/new/deep/a.md")
			equal(t, s.last().Agent, "external")

			ok(t, os.Rename(s.path("notes/new"), s.path("notes/moved")))
			s.recorded("notes/moved/deep/a.md")
			s.save("notes/moved/deep/b.md", "In the moved folder\n")
			s.recorded("notes/moved/deep/b.md")

			for i := range size(300, 20_000) {
				s.save(fmt.Sprintf("notes/burst/%d/%d.md", i%50, i), fmt.Sprintln("Note", i))
			}
			s.recorded("notes/burst/49/")

			s.nexus("edit", "tea", "--append", "By an agent")
			before := len(s.log())
			s.save("notes/last.md", "After the agent's write\n")
			s.recorded("notes/last.md")
			want := entry{s.last().ID, "external", "sync", "notes/last.md", []string{"notes/last.md"}}
			equal(t, s.log()[before:], []entry{want})
		})
	}
}

func TestServeMakesOneEntryOfASittingAndStopsCleanly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot send Ctrl-C here")
	}
	v := teaVault(t).with("NEXUS_NOW=2030-01-01T03:00:00Z")
	v.nexus("tick")
	v.save("notes/earlier.md", "Saved while nothing watched\n")
	s := v.serve("--quiet", "1h")
	s.recorded("notes/earlier.md")
	before := len(s.log())
	for i := range 10 {
		s.save("notes/typing.md", fmt.Sprintln("walrus", i))
		// Each save shows in the very next search.
		has(t, s.answers(200, "GET", "/api/search?q=walrus"), fmt.Sprint("walrus ", i))
	}
	ok(t, s.stop())
	equal(t, len(s.log()), before+1)
	s.clean()
}

func TestServeGuards(t *testing.T) {
	v := teaVault(t).with("NEXUS_NOW=2030-01-01T09:00:00Z")
	id := v.as("codex").id("edit", "tea", "--append", "Proposed", "--propose")
	agent := strings.TrimSpace(v.as("owner").nexus("token", "add", "codex"))
	ok(t, os.WriteFile(v.home+"/secret.md", []byte("outside"), 0o666))
	_ = os.Symlink(v.home, v.path("wiki/out"))
	_ = os.Symlink(v.home+"/secret.md", v.path("wiki/link.md"))
	s := v.serve()
	before := v.files()

	for _, path := range []string{
		"/", "/activity", "/activity?by=codex&day=2030-01-01&page=ops", "/entry/" + id,
		"/search?q=tea", "/graph", "/api/graph", "/health", "/team", "/memory", "/page/" + tea,
	} {
		s.answers(200, "GET", path)
		s.answers(401, "GET", path, "Authorization", "")
		s.answers(401, "GET", path, "Authorization", "Bearer "+agent)
	}
	status, header, _ := s.request("GET", "/?token="+s.token, "Authorization", "")
	equal(t, status, 303)
	equal(t, header.Get("Location"), "/")
	has(t, header.Get("Set-Cookie"), "HttpOnly", "SameSite=Strict")
	has(t, header.Get("Content-Security-Policy"), "default-src 'none'", "!unsafe")

	s.answers(403, "GET", "/", "Host", "rebound.invalid")
	s.answers(403, "POST", "/proposal/"+id+"/approve", "Origin", "http://other.invalid")
	s.answers(403, "POST", "/proposal/"+id+"/approve", "Sec-Fetch-Site", "same-site")
	s.answers(405, "GET", "/proposal/"+id+"/approve")
	long, err := net.Dial("tcp", strings.TrimPrefix(s.base, "http://"))
	ok(t, err)
	defer long.Close()
	go fmt.Fprintf(long, "GET / HTTP/1.1\r\nX-Long: %s\r\n\r\n", strings.Repeat("x", 100<<10))
	answer, _ := bufio.NewReader(long).ReadString('\n')
	has(t, answer, "431")
	for _, path := range []string{
		".git/config", ".nexus/state/tokens.json", "%2e%2e/secret.md",
		"wiki/out/secret.md", "wiki/link.md", "wiki%2f..%2f.git%2fconfig",
	} {
		s.answers(404, "GET", "/file/"+path)
		s.answers(404, "GET", "/page/"+path)
	}
	equal(t, v.files(), before)

	s.answers(303, "POST", "/proposal/"+id+"/reject", "Origin", s.base)
	s.answers(409, "POST", "/proposal/"+id+"/approve", "Origin", s.base)
	v.refuses(2, "--insecure", "", "serve", "--addr", "0.0.0.0:0")
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func TestMCPOverHTTP(t *testing.T) {
	v := teaVault(t).with("NEXUS_NOW=2030-01-01T09:00:00Z")
	v.refuses(4, "only the owner", "", "token", "add", "hermes")
	token := strings.TrimSpace(v.as("owner").nexus("token", "add", "claude-code", "--project", "atlas"))
	has(t, v.read(".nexus/state/tokens.json")+v.nexus("token", "ls"), "claude-code", "!"+token)
	s := v.serve()
	withToken := &http.Client{Transport: bearer(token)}
	c := connect(t, &sdk.StreamableClientTransport{Endpoint: s.base + "/mcp", HTTPClient: withToken})
	c.call("write", `{"path": "wiki/projects/atlas.md", "content": "# Atlas", "set": ["summary=A map"]}`)
	equal(t, v.last().Agent, "claude-code")
	has(t, c.call("search", `{"query": "atlas"}`), "wiki/projects/atlas.md")
	c.refuses("may not write", "edit", `{"page": "tea", "append": "x"}`)
	c.refuses("over HTTP", "ingest", fmt.Sprintf(`{"source": %q}`, v.path(tea)))
	c.refuses("outside the vault", "read", `{"page": "../x"}`)
	c.refuses("denied", "read", `{"page": ".nexus/state/tokens.json"}`)
	c.refuses("denied", "read", `{"page": ".git/config"}`)

	var reached atomic.Int32
	local := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "Visit", reached.Add(1))
	}))
	defer local.Close()
	c.refuses("denied", "ingest", `{"source": "`+local.URL+`/a.txt"}`)
	equal(t, reached.Load(), 0)
	v.as("owner").nexus("edit", "SCHEMA.md", "--replace", "min_links: 2", "--with", "private_urls: true")
	c.call("ingest", `{"source": "`+local.URL+`/a.txt"}`)

	v.as("owner").nexus("token", "revoke", "claude-code")
	s.answers(401, "POST", "/mcp", "Authorization", "Bearer "+token)
}
