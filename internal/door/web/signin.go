package web

import (
	"net/http"
	"net/url"
	"strings"

	"nexus/internal/text/lang"
)

// language is the vault's for a person, and English for a program.
func (srv *Server) language(r *http.Request) lang.Lang {
	v, err := srv.owner.Open(r.Context())
	if err != nil || r.URL.Path == "/mcp" || strings.HasPrefix(r.URL.Path, "/api/") {
		return lang.English
	}
	return lang.Lang(v.Schema.Language)
}

func pastedToken(r *http.Request) string { return strings.TrimSpace(r.URL.Query().Get("token")) }

// signIn moves the token into a cookie, so that it leaves the address bar and the history at once.
func (srv *Server) signIn(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	cookie := &http.Cookie{
		Name:     srv.cookie(),
		Value:    pastedToken(r),
		Path:     "/",
		HttpOnly: true,
		Secure:   r.TLS != nil,
		SameSite: http.SameSiteStrictMode,
	}
	if cookie.Value != srv.Secret { // so it is one that lasts
		cookie.MaxAge = 365 * 24 * 60 * 60
	}
	http.SetCookie(w, cookie)
	query.Del("token")
	next := localURL(r.URL.Path, query)
	if !mayComeFromElsewhere(r) {
		http.Redirect(w, r, next, http.StatusSeeOther)
		return
	}
	// A browser withholds the cookie all through a redirect that another site began, but not from a page of ours.
	entering := &request{Request: r, w: w, lang: srv.language(r)}
	_ = entering.send(http.StatusOK, "entering", next) // the client has gone
}

func mayComeFromElsewhere(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "none" && site != "same-origin"
	}
	return strings.Contains(r.Header.Get("Accept"), "text/html") // over plain HTTP a browser does not say
}

// localURL cannot lead to another host.
func localURL(path string, query url.Values) string {
	return (&url.URL{Path: "/" + strings.TrimLeft(path, `/\`), RawQuery: query.Encode()}).String()
}

// askToSignIn tells nothing of the vault but its language.
func (srv *Server) askToSignIn(w http.ResponseWriter, req *http.Request) {
	r := &request{Request: req, w: w, lang: srv.language(req)}
	if r.isFromProgram() {
		askForToken(w, "The dashboard needs the owner's token. Open the link that nexus serve printed.")
		return
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	hasTried := r.URL.Query().Has("token") || srv.token(req) != ""
	_ = show(r, http.StatusUnauthorized, "sign-in", r.lang.Say("Sign in", "Вход"), hasTried) // the client has gone
}
