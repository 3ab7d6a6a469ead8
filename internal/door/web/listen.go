package web

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"golang.org/x/net/netutil"

	"nexus/internal/fault"
	"nexus/internal/service"
	"nexus/internal/team/token"
)

// Address is where and how to listen.
type Address struct {
	Addr, Cert, Key string
	// Insecure allows plain HTTP beyond loopback.
	Insecure bool
	Hosts    []string
}

// Listener is a bound server that has yet to run.
type Listener struct {
	// URL has the owner's token in it.
	URL string `json:"url"`
	MCP string `json:"mcp"`

	socket net.Listener
	server *http.Server
}

// Listen binds the address. It refuses to send tokens over a network in the clear unless told to.
func Listen(s *service.Service, a Address, version string) (*Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", a.Addr)
	if err != nil {
		return nil, fault.New(fault.Usage, "%q is not an address: %v", a.Addr, err).
			WithHint("Write it as 127.0.0.1:7878.")
	}
	o := Options{Secret: token.NewSecret(), Hosts: a.Hosts, Public: !address.IP.IsLoopback(), Version: version}
	if machine, err := os.Hostname(); o.Public && err == nil {
		typed, _, _ := net.SplitHostPort(a.Addr)
		o.Hosts = append(o.Hosts, machine, cmp.Or(typed, machine))
	}
	certificate, err := a.certificate()
	if err != nil {
		return nil, err
	}
	if certificate == nil && o.Public && !a.Insecure {
		return nil, fault.New(fault.Usage,
			"%s can be reached from other machines, and tokens would travel in the clear", a.Addr).
			WithHint("Pass --tls-cert and --tls-key, or on a network that you trust, --insecure.")
	}
	bound, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fault.New(fault.Failed, "cannot listen on %s: %v", a.Addr, err).
			WithHint("Choose another with --addr.")
	}
	socket := netutil.LimitListener(bound, 512)
	base := url.URL{Scheme: "http", Host: hostToOpen(address, bound.Addr())}
	if certificate != nil {
		socket = tls.NewListener(socket, &tls.Config{Certificates: []tls.Certificate{*certificate}})
		base.Scheme = "https"
		o.Hosts = append(o.Hosts, certificate.Leaf.DNSNames...)
	}
	return &Listener{
		URL:    base.String() + "/?token=" + o.Secret,
		MCP:    base.String() + "/mcp",
		socket: socket,
		server: withLimits(New(s, o), 10*time.Second),
	}, nil
}

// certificate is nil for plain HTTP.
func (a Address) certificate() (*tls.Certificate, error) {
	switch {
	case a.Cert == "" && a.Key == "":
		return nil, nil
	case a.Cert == "" || a.Key == "":
		return nil, fault.New(fault.Usage, "TLS needs both --tls-cert and --tls-key")
	}
	pair, err := tls.LoadX509KeyPair(a.Cert, a.Key)
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot use the TLS files: %v", err)
	}
	return &pair, nil
}

// hostToOpen is where a browser on this machine finds the server.
func hostToOpen(asked *net.TCPAddr, bound net.Addr) string {
	if asked.IP == nil || asked.IP.IsUnspecified() {
		_, port, _ := net.SplitHostPort(bound.String())
		return net.JoinHostPort("localhost", port)
	}
	return bound.String()
}

// withLimits counts each wait for a client in the time that it has for its headers.
func withLimits(handler http.Handler, patience time.Duration) *http.Server {
	return &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    64 << 10,
		ReadHeaderTimeout: patience,
		ReadTimeout:       6 * patience,
		WriteTimeout:      30 * patience,
		IdleTimeout:       6 * patience,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
}

// Serve answers until ctx ends, and then lets the requests in hand finish.
func (l *Listener) Serve(ctx context.Context) error {
	failed := make(chan error, 1)
	go func() { failed <- l.server.Serve(l.socket) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	if err := l.server.Shutdown(grace); errors.Is(err, context.DeadlineExceeded) {
		return l.server.Close()
	}
	return nil
}
