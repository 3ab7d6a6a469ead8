package web

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nexus/internal/fault"
	"nexus/internal/fixture/expect"
	"nexus/internal/fixture/testvault"
)

func serving(t *testing.T, a Address, patience time.Duration) *Listener {
	a.Addr = "127.0.0.1:0"
	l := testvault.Must(Listen(testvault.English(t).As(""), a, "test"))
	l.server = withLimits(l.server.Handler, patience)
	stopped := make(chan error)
	go func() { stopped <- l.Serve(t.Context()) }()
	t.Cleanup(func() { expect.Equal(t, "how it stopped", <-stopped, nil) })
	return l
}

// withCertificate returns the files of the standard library's one for tests, and a client that trusts it.
func withCertificate(t *testing.T) (Address, *http.Client) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	save := func(kind string, der []byte) string {
		file := filepath.Join(t.TempDir(), "file.pem")
		expect.Equal(t, "saving", os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600),
			nil)
		return file
	}
	key := testvault.Must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))
	client := lender.Client()
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return Address{Cert: save("CERTIFICATE", lender.Certificate().Raw), Key: save("PRIVATE KEY", key)}, client
}

func TestOverTLS(t *testing.T) {
	t.Parallel()
	address, client := withCertificate(t)
	l := serving(t, address, time.Minute)
	answer, err := client.Get(l.URL)
	expect.Refusal(t, err, "")
	answer.Body.Close()
	expect.Text(t, l.URL+" "+l.MCP+" "+answer.Header.Get("Set-Cookie"), "https://", "!http://", "Secure", "HttpOnly")

	inTheClear := testvault.Must(net.Dial("tcp", l.socket.Addr().String()))
	defer inTheClear.Close()
	fmt.Fprint(inTheClear, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
	refusal, _ := io.ReadAll(inTheClear) // it may end in a reset
	expect.Text(t, string(refusal), "!Nexus")

	old := client.Transport.(*http.Transport).TLSClientConfig.Clone()
	old.MinVersion, old.MaxVersion = tls.VersionTLS10, tls.VersionTLS11
	_, err = tls.Dial("tcp", l.socket.Addr().String(), old)
	expect.Text(t, fmt.Sprint(err), "protocol version")
}

func TestBadTLSFilesAreRefused(t *testing.T) {
	t.Parallel()
	good, _ := withCertificate(t)
	for want, a := range map[string]Address{
		"needs both":     {Cert: good.Cert},
		"cannot use the": {Cert: good.Key, Key: good.Cert},
	} {
		a.Addr = "127.0.0.1:0"
		_, err := Listen(nil, a, "test")
		expect.Refusal(t, err, fault.Usage, want)
	}
}

func TestASlowClientIsCutOffAndHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	secure, _ := withCertificate(t)
	plain, patient := serving(t, Address{}, 100*time.Millisecond), serving(t, Address{}, time.Hour)
	_, secret, _ := strings.Cut(plain.URL, "token=")
	halfABody := "POST /capture HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + secret +
		"\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\ntext=a"
	stall := func(l *Listener, sent string) net.Conn {
		slow := testvault.Must(net.Dial("tcp", l.socket.Addr().String()))
		t.Cleanup(func() { slow.Close() })
		fmt.Fprint(slow, sent)
		return slow
	}
	for name, slow := range map[string]net.Conn{
		"in its headers":   stall(plain, "GET / HTTP/1.1\r\nHost: loc"),
		"in its body":      stall(plain, halfABody),
		"between requests": stall(plain, "GET /static/icon.svg HTTP/1.1\r\nHost: localhost\r\n\r\n"),
		"in its handshake": stall(serving(t, secure, 100*time.Millisecond), "\x16\x03"),
	} {
		_ = slow.SetReadDeadline(time.Now().Add(time.Minute))
		answer, err := io.ReadAll(slow)
		if os.IsTimeout(err) || strings.Contains(string(answer), "303 See Other") {
			t.Errorf("one that stalls %s gets %q, %v", name, answer, err)
		}
	}

	var waiting []net.Conn
	for range 50 {
		waiting = append(waiting, stall(patient, "GET / HTTP/1.1\r\n"))
	}
	answer, err := http.Get("http://" + patient.socket.Addr().String() + "/static/icon.svg")
	expect.Refusal(t, err, "")
	answer.Body.Close()
	expect.Equal(t, "another client's answer", answer.StatusCode, http.StatusOK)
	for _, slow := range waiting {
		slow.Close()
	}
}
