// Package web serves the dashboard, and MCP over HTTP. Notes are untrusted
// text: nothing in one ever reaches a browser as markup or script.
package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	policy "nexus/agents-policy"
	"nexus/internal/change"
	"nexus/internal/door/mcp"
	"nexus/internal/service"
	"nexus/internal/team/token"
	"nexus/internal/text/note"
	"nexus/internal/text/shortid"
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
	owner  *service.Service
	pages  *http.ServeMux
	layout layouts
}

// New returns the server of a vault.
func New(s *service.Service, o Options) *Server {
	owner := s.As(change.Caller{Agent: policy.Owner})
	owner.Door = service.HTTP
	owner.Progress = nil
	srv := &Server{Options: o, owner: owner, pages: http.NewServeMux()}
	for pattern, handler := range map[string]handler{
		"GET /{$}": srv.today, "GET /activity": srv.activity, "GET /entry/{id}": srv.entry, "GET /search": srv.search, "GET /api/search": srv.searchJSON,
		"GET /page/{path...}": srv.page, "GET /file/{path...}": srv.file, "GET /graph": srv.graph, "GET /api/graph": srv.graphJSON,
		"GET /health": srv.health, "GET /team": srv.team,
		"POST /proposal/{id}/approve": act(srv.approve), "POST /proposal/{id}/reject": act(srv.reject),
		"POST /nudge/{id}/dismiss": act(srv.dismiss),
	} {
		srv.pages.Handle(pattern, srv.serve(handler))
	}
	return srv
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// maxBody holds the largest note, with room for JSON's escapes.
const maxBody, maxForm = 2 * note.MaxBytes, 64 << 10

func (srv *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{"Content-Security-Policy": contentPolicy, "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY",
		"Referrer-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store"} {
		w.Header().Set(name, value)
	}
	switch {
	case !srv.knownHost(r.Host):
		http.Error(w, "This server does not answer to that name. Start it with --host NAME.", http.StatusForbidden)
	case !sameOrigin(r):
		http.Error(w, "Requests from other sites are refused.", http.StatusForbidden)
	case r.URL.Path == "/mcp":
		srv.mcp(w, r)
	case strings.HasPrefix(r.URL.Path, "/static/") && !strings.HasSuffix(r.URL.Path, "/"):
		http.FileServerFS(static).ServeHTTP(w, r)
	case r.Method == http.MethodGet && srv.isOwner(r.URL.Query().Get("token")):
		// The token leaves the address bar and the history at once.
		http.SetCookie(w, &http.Cookie{Name: srv.cookie(), Value: r.URL.Query().Get("token"), Path: "/", HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode})
		query := r.URL.Query()
		query.Del("token")
		http.Redirect(w, r, (&url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, `/\`), RawQuery: query.Encode()}).String(), http.StatusSeeOther)
	case !srv.isOwner(srv.token(r)):
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "The dashboard needs the owner's token. Open the link that nexus serve printed.", http.StatusUnauthorized)
	default:
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		srv.pages.ServeHTTP(w, r)
	}
}

// knownHost keeps out a page whose own name was made to point at this machine.
func (srv *Server) knownHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	host = strings.ToLower(strings.Trim(host, "[]"))
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && (address.IsLoopback() || srv.Public) ||
		slices.ContainsFunc(srv.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

func sameOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		from, err := url.Parse(origin)
		return err == nil && from.Host == r.Host
	}
	return http.NewCrossOriginProtection().Check(r) == nil
}

// cookie is named after the vault, since a browser shares cookies among a host's ports.
func (srv *Server) cookie() string { return "nexus-" + shortid.Of(srv.owner.Root) }

func bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

func (srv *Server) token(r *http.Request) string {
	if cookie, err := r.Cookie(srv.cookie()); err == nil && bearer(r) == "" {
		return cookie.Value
	}
	return bearer(r)
}

func (srv *Server) isOwner(secret string) bool {
	if secret == "" || subtle.ConstantTimeCompare([]byte(secret), []byte(srv.Secret)) == 1 {
		return secret != ""
	}
	holder, known := token.Holder(srv.owner.Root, secret)
	return known && holder.Agent == policy.Owner
}

// mcp keeps no session: each request is whoever its token says, so a revoked token stops at once.
func (srv *Server) mcp(w http.ResponseWriter, r *http.Request) {
	holder, known := token.Holder(srv.owner.Root, bearer(r))
	if !known {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "Send a token from nexus token add, as Authorization: Bearer TOKEN.", http.StatusUnauthorized)
		return
	}
	server := sync.OnceValue(func() *sdk.Server { return mcp.New(r.Context(), srv.owner.As(holder), srv.Version) })
	sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server() }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxBody, DisableLocalhostProtection: true, // knownHost has seen to that
	}).ServeHTTP(w, r)
}
