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
		return nil, fault.New(fault.Usage, "%q is not an address: %v", a.Addr, err).WithHint("Write it as 127.0.0.1:7878.")
	}
	name, _, _ := net.SplitHostPort(a.Addr)
	o := Options{Secret: token.NewSecret(), Hosts: a.Hosts, Public: !address.IP.IsLoopback(), Version: version}
	if machine, err := os.Hostname(); o.Public && err == nil {
		o.Hosts = append(o.Hosts, machine, cmp.Or(name, machine))
	}
	var secure *tls.Config
	switch {
	case (a.Cert == "") != (a.Key == ""):
		return nil, fault.New(fault.Usage, "TLS needs both --tls-cert and --tls-key")
	case a.Cert != "":
		pair, err := tls.LoadX509KeyPair(a.Cert, a.Key)
		if err != nil {
			return nil, fault.New(fault.Usage, "cannot use the TLS files: %v", err)
		}
		secure, o.Hosts = &tls.Config{Certificates: []tls.Certificate{pair}}, append(o.Hosts, pair.Leaf.DNSNames...)
	case o.Public && !a.Insecure:
		return nil, fault.New(fault.Usage, "%s can be reached from other machines, and tokens would travel in the clear", a.Addr).
			WithHint("Pass --tls-cert and --tls-key, or on a network that you trust, --insecure.")
	}
	socket, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fault.New(fault.Failed, "cannot listen on %s: %v", a.Addr, err).WithHint("Choose another with --addr.")
	}
	l, base := &Listener{socket: netutil.LimitListener(socket, 512)}, url.URL{Scheme: "http", Host: socket.Addr().String()}
	if _, port, _ := net.SplitHostPort(base.Host); address.IP == nil || address.IP.IsUnspecified() {
		base.Host = net.JoinHostPort("localhost", port)
	}
	if secure != nil {
		l.socket, base.Scheme = tls.NewListener(l.socket, secure), "https"
	}
	l.URL, l.MCP = base.String()+"/?token="+o.Secret, base.String()+"/mcp"
	l.server = &http.Server{Handler: New(s, o), MaxHeaderBytes: 64 << 10, ErrorLog: log.New(io.Discard, "", 0),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 5 * time.Minute, IdleTimeout: time.Minute}
	return l, nil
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
