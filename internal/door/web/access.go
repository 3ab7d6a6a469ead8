package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	policy "nexus/agents-policy"
	"nexus/internal/team/token"
	"nexus/internal/text/shortid"
)

// knownHost keeps out a page whose own name was made to point at this machine.
func (srv *Server) knownHost(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	host = strings.ToLower(strings.Trim(host, "[]"))
	if address, err := netip.ParseAddr(host); err == nil && (address.IsLoopback() || srv.Public) {
		return true
	}
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	return isHost("localhost") || slices.ContainsFunc(srv.Hosts, isHost)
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
	if secret == "" {
		return false
	}
	if subtle.ConstantTimeCompare([]byte(secret), []byte(srv.Secret)) == 1 {
		return true
	}
	holder, known := token.Holder(srv.owner.Root, secret)
	return known && holder.Agent == policy.Owner
}

func askForToken(w http.ResponseWriter, how string) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	http.Error(w, how, http.StatusUnauthorized)
}
