package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"nexus/internal/door/web"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
	"nexus/internal/upkeep/edit"
)

const secret = "the-owner's"

// ask sends "METHOD /path" from localhost with the owner's token. Headers come in pairs, and can undo either.
func ask(v *testvault.Vault, request string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	r := httptest.NewRequest(method, "http://localhost"+path, nil)
	r.Header.Set("Authorization", "Bearer "+secret)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if host := r.Header.Get("Host"); host != "" {
		r.Host = host
	}
	answer := httptest.NewRecorder()
	web.New(v.As(""), web.Options{Secret: secret}).ServeHTTP(answer, r)
	return answer
}

func TestWhoGetsIn(t *testing.T) {
	t.Parallel()
	v := testvault.English(t)
	for _, c := range []struct {
		name, request string
		headers       []string
		want          int
	}{
		{"the owner", "GET /", nil, http.StatusOK},
		{"by address", "GET /", []string{"Host", "[::1]:7878"}, http.StatusOK},
		{"no token", "GET /", []string{"Authorization", ""}, http.StatusUnauthorized},
		{"another token", "GET /", []string{"Authorization", "Bearer other"}, http.StatusUnauthorized},
		{"the printed link", "GET /?token=" + secret, []string{"Authorization", ""}, http.StatusSeeOther},
		{"pasted with a space", "GET /?token=" + secret + "+", []string{"Authorization", ""}, http.StatusSeeOther},
		{"another name", "GET /", []string{"Host", "other.invalid"}, http.StatusForbidden},
		{"another site", "POST /nudge/1/dismiss", []string{"Origin", "http://other.invalid"}, http.StatusForbidden},
		{"MCP takes no token of a run", "POST /mcp", nil, http.StatusUnauthorized},
		{"a dot file", "GET /file/.git/config", nil, http.StatusNotFound},
	} {
		expect.Equal(t, c.name, ask(v, c.request, c.headers...).Code, c.want)
	}
}

func TestRefusalsAndFindingsAreInTheVaultsLanguage(t *testing.T) {
	t.Parallel()
	v := testvault.New(t, t.TempDir(), "UTC", "ru")
	v.Page("hermes", "wiki/concepts/tea.md", "# Tea\n\nHot. See [[kettle]].\n")
	r := edit.Request{Page: "tea", Replace: new("Hot"), With: new("Cold")}
	r.Propose = true
	proposed := testvault.Must(v.As("codex").Edit(t.Context(), r)).Proposal
	v.Save("wiki/concepts/tea.md", strings.Replace(v.Read("wiki/concepts/tea.md"), "Hot", "Warm", 1))
	v.Save("wiki/torn.md", "---\na: b: c\n---\n")
	for request, want := range map[string][]string{
		"GET /health":       {"[[kettle]] никуда не ведёт", "в свойствах неверный YAML", "!put quotes"},
		"GET /page/coffee":  {"Страницы coffee нет"},
		"GET /api/search?q": {"there is nothing to search for"},

		"POST /proposal/" + proposed.ID + "/approve": {"Не получилось", "изменился после предложения", "Отклоните"},
	} {
		t.Run(request, func(t *testing.T) { expect.Text(t, ask(v, request).Body.String(), want...) })
	}
}
