package ingest

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"nexus/internal/fault"
	"nexus/internal/text/lazy"
	"nexus/internal/text/message"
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
	asked := *u
	asked.User = nil // a password is no provenance
	s, err := follow(ctx, reach.client(u.Host), u)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Failed, "%s did not arrive within the time limit", &asked).
			WithHint("Download it yourself, and ingest the file.")
	}
	if err == nil && s.URL != asked.String() {
		s.askedURL = asked.String()
	}
	return s, err
}

// maxForwards bounds the pages that only send their reader on. The last one is stored as it is.
const maxForwards = 5

// follow downloads an address, and goes on from a page that redirects by its markup.
// Where that leads to nothing, the page itself is the source.
func follow(ctx context.Context, client *http.Client, address *url.URL) (*Source, error) {
	s, err := download(ctx, client, address, false)
	for forwards := 0; err == nil && s.isPage() && forwards < maxForwards; forwards++ {
		address = s.page().Forwards()
		if address == nil || !isWeb(address) || address.String() == s.URL {
			break
		}
		next, failure := download(ctx, client, address, true)
		if failure != nil {
			s.gaps = append(s.gaps, message.New("it leads on to a page that did not come: %v", failure))
			return s, ctx.Err()
		}
		s = next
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
	jar, _ := cookiejar.New(nil) // which never fails; some sites redirect until they get their cookie back
	return &http.Client{Transport: transport, Jar: jar}
}

func download(ctx context.Context, client *http.Client, address *url.URL, isForwarded bool) (*Source, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Nexus")
	u := new(*address)
	u.User = nil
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
	final := u
	isRedirected := isForwarded || response.Request.Response != nil
	if isRedirected {
		final = withoutCredentials(*response.Request.URL)
	}
	s.URL = final.String()
	s.ContentType = response.Header.Get("Content-Type")
	s.Name = offeredName(response.Header)
	s.isNamed = s.Name != ""
	s.Name = cmp.Or(s.Name, nameOf(final))
	return s, err
}

var (
	signature = lazy.Regexp(`(?i)(?:^|&)[\w-]*(?:signature|credential|token|sig|jwt)=`)
	// signedTerm matches the parameters that go with a signature at the large stores.
	signedTerm = lazy.Regexp(`(?i)^(?:x-(?:amz|goog)-[\w-]+|response-[\w-]+|expires|policy|[\w-]*(?:key|` +
		`access)[\w-]*|` +
		`s[eprtv]|spr|sk\w{1,3}|rsc\w)=`)
)

// withoutCredentials drops the part of a query by which a file's store lets one download through.
func withoutCredentials(u url.URL) *url.URL {
	u.User = nil
	if signature.MatchString(u.RawQuery) {
		isPass := func(term string) bool { return signature.MatchString(term) || signedTerm.MatchString(term) }
		u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), isPass), "&")
	}
	return &u
}

// looseName matches a name as many servers send it: with spaces and no quotes, or with no "attachment" before it.
var looseName = lazy.Regexp(`(?i)^(?:\w+ *;)? *filename *= *"?([^";]+)"?;? *$`)

// offeredName returns the file's name in Content-Disposition, without any folders, or "".
func offeredName(header http.Header) string {
	disposition := looseName.ReplaceAllString(header.Get("Content-Disposition"), `attachment; filename="$1"`)
	_, parameters, _ := mime.ParseMediaType(disposition) // a malformed one offers none
	name := parameters["filename"]
	if decoded, err := new(mime.WordDecoder).DecodeHeader(name); err == nil {
		name = decoded
	}
	if decoded, err := url.PathUnescape(name); err == nil { // as browsers do
		name = decoded
	}
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	return strings.Trim(note.OneLine(strings.ToValidUTF8(name, "")), "/. ")
}

// nameOf returns the last part of a URL's path, or else its host with no dot to be taken for an extension.
func nameOf(u *url.URL) string {
	if name := strings.Trim(path.Base(u.Path), "/."); name != "" {
		return name
	}
	return strings.ReplaceAll(u.Hostname(), ".", "-")
}
