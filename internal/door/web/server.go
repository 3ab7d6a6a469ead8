// Package web serves the dashboard, and MCP over HTTP. Notes are untrusted
// text: nothing in one ever reaches a browser as markup or script.
package web

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/door/mcp"
	"nexus/internal/fault"
	"nexus/internal/host"
	"nexus/internal/service"
	"nexus/internal/team/token"
	"nexus/internal/text/note"
)

// Options says how a Server is reached.
type Options struct {
	// Secret is the owner's token for this run.
	Secret string
	// Hosts are the names that requests may use, beside localhost. Public also allows any IP address.
	Hosts   []string
	Public  bool
	Version string
}

// Server answers for one vault.
type Server struct {
	Options
	// owner is the service that the dashboard acts through.
	owner   *service.Service
	pages   *http.ServeMux
	actions map[string]action
	layout  layouts
}

// New returns the server of a vault.
func New(s *service.Service, o Options) *Server {
	owner := s.As(change.Caller{Agent: policy.Owner})
	owner.Door = service.HTTP
	owner.Progress = nil
	srv := &Server{Options: o, owner: owner, pages: http.NewServeMux()}
	for pattern, handler := range map[string]handler{
		"GET /{$}":            srv.today,
		"GET /activity":       srv.activity,
		"GET /entry/{id}":     srv.entry,
		"GET /search":         srv.search,
		"GET /api/search":     srv.searchJSON,
		"GET /page/{path...}": srv.page,
		"GET /file/{path...}": srv.file,
		"GET /graph":          srv.graph,
		"GET /api/graph":      srv.graphJSON,
		"GET /health":         srv.health,
		"GET /team":           srv.team,
		"GET /memory":         srv.memory,
	} {
		srv.pages.Handle(pattern, srv.serve(handler))
	}
	srv.actions = srv.newActions()
	for pattern, action := range srv.actions {
		srv.pages.Handle("POST "+pattern, srv.serve(act(action)))
	}
	return srv
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

var safetyHeaders = map[string]string{
	"Content-Security-Policy":      contentPolicy,
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	"Referrer-Policy":              "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
}

const (
	// maxBody holds the largest note, with room for JSON's escapes.
	maxBody = 2 * note.MaxBytes
	// maxForm holds the longest thought that Today takes, in any script.
	maxForm = 1 << 20
)

func (srv *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range safetyHeaders {
		w.Header().Set(name, value)
	}
	switch {
	case !srv.knownHost(r.Host):
		http.Error(w, srv.language(r).Say("This server does not answer to that name. Start it with --host NAME.",
			"Сервер не отвечает на это имя. Запустите его с --host ИМЯ."), http.StatusForbidden)
	case !sameOrigin(r):
		http.Error(w, srv.language(r).Say("Requests from other sites are refused.",
			"Запросы с других сайтов не принимаются."), http.StatusForbidden)
	case r.URL.Path == "/mcp":
		srv.mcp(w, r)
	case strings.HasPrefix(r.URL.Path, "/static/") && !strings.HasSuffix(r.URL.Path, "/"):
		http.FileServerFS(static).ServeHTTP(w, r)
	case r.Method == http.MethodGet && srv.isOwner(pastedToken(r)):
		srv.signIn(w, r)
	case !srv.isOwner(srv.token(r)):
		srv.askToSignIn(w, r)
	case !srv.hasRoute(r):
		srv.serve(noSuchAddress).ServeHTTP(w, r)
	default:
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		srv.pages.ServeHTTP(w, r)
	}
}

// hasRoute reports whether any method has one at the address.
func (srv *Server) hasRoute(r *http.Request) bool {
	return slices.ContainsFunc([]string{http.MethodGet, http.MethodPost}, func(method string) bool {
		_, pattern := srv.pages.Handler(&http.Request{Method: method, URL: r.URL})
		return pattern != ""
	})
}

func noSuchAddress(r *request) error {
	return fault.New(fault.NotFound, "There is no page %s.", r.URL.Path)
}

// mcp keeps no session: each request is whoever its token says, so a revoked token stops at once.
func (srv *Server) mcp(w http.ResponseWriter, r *http.Request) {
	holder, known := token.Holder(srv.owner.Root, bearer(r))
	if !known {
		askForToken(w, "Send a token from nexus token add, as Authorization: Bearer TOKEN.")
		return
	}
	client, err := host.ClientOf(r.URL.Query().Get("client"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	server := sync.OnceValue(func() *sdk.Server {
		return mcp.New(r.Context(), srv.owner.As(holder), srv.Version, client)
	})
	options := &sdk.StreamableHTTPOptions{
		Stateless:                  true,
		JSONResponse:               true,
		MaxRequestBodyBytes:        maxBody,
		DisableLocalhostProtection: true, // knownHost has seen to that
	}
	sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server() }, options).ServeHTTP(w, r)
}
