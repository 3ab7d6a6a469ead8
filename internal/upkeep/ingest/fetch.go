package ingest

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"syscall"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/note"
)

// FetchTime bounds a download from start to end.
const FetchTime = time.Minute

// IsURL reports whether a target is to be downloaded.
func IsURL(target string) bool { return strings.Contains(target, "://") }

// Fetch downloads a URL.
func Fetch(ctx context.Context, address string, reach Reach) (*Source, error) {
	u, err := url.Parse(address)
	if err != nil || !isWeb(u) {
		return nil, fault.New(fault.Usage, "%q is not an http or https URL", note.Clip(address, 100))
	}
	ctx, cancel := context.WithTimeout(ctx, FetchTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Nexus")
	u.User = nil // a password is no provenance
	s, err := download(reach.client(u.Host), request, u)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Failed, "%s did not arrive within the time limit", u).
			WithHint("Download it yourself, and ingest the file.")
	}
	return s, err
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// client returns one for a single download. Unless private URLs are in reach, it checks each
// address as it connects, which covers redirects and names that resolve anew, and it uses no proxy.
func (r Reach) client(host string) *http.Client {
	transport := &http.Transport{ForceAttemptHTTP2: true, DisableKeepAlives: true}
	if r.PrivateURLs {
		transport.Proxy = http.ProxyFromEnvironment
	} else {
		check := func(_, address string, _ syscall.RawConn) error { return checkPublic(host, address) }
		transport.DialContext = (&net.Dialer{Control: check}).DialContext
	}
	return &http.Client{Transport: transport}
}

func download(client *http.Client, request *http.Request, u *url.URL) (*Source, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fault.New(fault.Failed, "%s answered %s", u, response.Status).
			WithHint("Check the URL, or save the page and ingest the file.")
	}
	if response.ContentLength > note.MaxSourceBytes {
		return nil, tooLarge(u.String())
	}
	s, err := Read(u.String(), response.Body)
	s.Name = nameOf(u)
	s.URL = u.String()
	s.ContentType = response.Header.Get("Content-Type")
	return s, err
}

// nameOf returns the last part of a URL's path, or else its host with no dot to be taken for an extension.
func nameOf(u *url.URL) string {
	if name := strings.Trim(path.Base(u.Path), "/."); name != "" {
		return name
	}
	return strings.ReplaceAll(u.Hostname(), ".", "-")
}
