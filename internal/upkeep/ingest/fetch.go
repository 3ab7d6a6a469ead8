package ingest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"nexus/internal/fault"
	"nexus/internal/storage/disk"
	"nexus/internal/text/note"
)

// FetchTime bounds a download from start to end.
const FetchTime = time.Minute

// Read takes a source from a stream.
func Read(name string, r io.Reader) (*Source, error) {
	data, err := io.ReadAll(io.LimitReader(r, note.MaxSourceBytes+1))
	if err == nil && len(data) > note.MaxSourceBytes {
		err = tooLarge(name)
	}
	return &Source{Name: name, Data: data}, err
}

func tooLarge(name string) error {
	return fault.New(fault.Invalid, "%s is over the limit of 90 MiB for a source", name).WithHint("Git hosts refuse larger files. Keep it elsewhere, and cite its URL.")
}

// File is a file to take in, and the name that it goes by.
type File struct{ Path, Name string }

// List returns a file, or the files in a folder that are neither hidden nor symlinks.
func List(target string) (files []File, err error) {
	target = disk.FromTyped(target)
	root, err := filepath.EvalSymlinks(target)
	if disk.IsNotExist(err) {
		return nil, fault.New(fault.NotFound, "there is no file %s", target).WithHint("Give a file, a folder, an http(s) URL, or - for standard input.")
	} else if err != nil {
		return nil, err
	}
	absolute, _ := filepath.Abs(target)
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file == root && entry.IsDir():
		case file != root && entry.Name()[0] == '.' && entry.IsDir():
			return filepath.SkipDir
		case file == root || entry.Name()[0] != '.' && disk.IsFile(file):
			rel, _ := filepath.Rel(root, file)
			files = append(files, File{file, path.Join(filepath.Base(absolute), filepath.ToSlash(rel))})
		}
		return nil
	})
	return files, err
}

// Read takes the file in.
func (f File) Read() (*Source, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > note.MaxSourceBytes {
		return nil, tooLarge(f.Name)
	}
	return Read(f.Name, file)
}

// IsURL reports whether a target is to be downloaded.
func IsURL(target string) bool { return strings.Contains(target, "://") }

// special ranges are not the public internet, though netip does not call them private.
var special = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("::/96"),
	netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2001::/32"), netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("fec0::/10"),
}

// Public reports whether an address is on the public internet.
func Public(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if bytes := addr.As16(); netip.MustParsePrefix("64:ff9b::/96").Contains(addr) { // IPv4 behind NAT64
		addr = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// Fetch downloads a URL. Unless private URLs are in reach, it checks each address as it connects,
// which covers redirects and names that resolve anew, and it uses no proxy.
func Fetch(ctx context.Context, address string, reach Reach) (*Source, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fault.New(fault.Usage, "%q is not an http or https URL", note.Clip(address, 100))
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, DisableKeepAlives: true}
	if !reach.PrivateURLs {
		transport.Proxy = nil
		transport.DialContext = (&net.Dialer{Control: func(_, target string, _ syscall.RawConn) error {
			if to, err := netip.ParseAddrPort(target); err != nil || !Public(to.Addr()) {
				return fault.New(fault.Denied, "%s leads to a loopback or private address", u.Host).
					WithHint("The owner can allow that with private_urls: true in SCHEMA.md.")
			}
			return nil
		}}).DialContext
	}
	ctx, cancel := context.WithTimeout(ctx, FetchTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Nexus")
	u.User = nil // a password is no provenance
	s, err := download(&http.Client{Transport: transport}, request, u)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Failed, "%s did not arrive within the time limit", u).WithHint("Download it yourself, and ingest the file.")
	}
	return s, err
}

func download(client *http.Client, request *http.Request, u *url.URL) (*Source, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fault.New(fault.Failed, "%s answered %s", u, response.Status).WithHint("Check the URL, or save the page and ingest the file.")
	}
	if response.ContentLength > note.MaxSourceBytes {
		return nil, tooLarge(u.String())
	}
	s, err := Read(u.String(), response.Body)
	s.Name = cmp.Or(strings.Trim(path.Base(u.Path), "/."), strings.ReplaceAll(u.Hostname(), ".", "-"))
	s.URL, s.ContentType = u.String(), response.Header.Get("Content-Type")
	return s, err
}
