package kafka

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/trendline/trendline/internal/testserver"
)

// selfSigned writes a certificate for loopback, and its key, to one PEM file.
func selfSigned(t *testing.T) (file string, server *tls.Config) {
	key := ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	template := &x509.Certificate{NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)})
	text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))(t)})...)
	file = filepath.Join(t.TempDir(), "cert.pem")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		t.Fatal(err)
	}
	server = &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(text, text))(t)}, ClientCAs: x509.NewCertPool(), ClientAuth: tls.RequireAndVerifyClientCert}
	server.ClientCAs.AppendCertsFromPEM(text)
	return file, server
}

func TestTLSAndSASL(t *testing.T) {
	const password = "open sesame"
	file, server := selfSigned(t)
	stranger, _ := selfSigned(t)
	mechanisms := []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"}
	opts := []kfake.Opt{kfake.TLS(server), kfake.EnableSASL()}
	for _, mechanism := range mechanisms {
		opts = append(opts, kfake.Superuser(mechanism, "ann", password))
	}
	r := newRig(t, testserver.SQLiteURL(t), opts...)
	right := func(c *Config) {
		c.CAFile, c.CertFile, c.KeyFile, c.SASL, c.Username, c.Password = file, file, file, "plain", "ann", password
	}
	for n, mechanism := range mechanisms {
		i := r.start(right, func(c *Config) { c.SASL = mechanism })
		must(i.post(event("a"), ""))(t)
		r.expect(i, map[string]int64{"a": int64(n + 1)})
		i.leave()
	}
	for name, wrong := range map[string]func(*Config){
		"password":           func(c *Config) { c.Password += "!" },
		"authority":          func(c *Config) { c.CAFile = stranger },
		"client certificate": func(c *Config) { c.CertFile, c.KeyFile = stranger, stranger },
	} {
		i := r.start(right, wrong, publishOnly, func(c *Config) { c.brokerTimeout = 500 * time.Millisecond })
		testserver.Eventually(t, func() error {
			err := i.Ping(t.Context())
			if err == nil || strings.Contains(err.Error(), password) {
				t.Fatalf("with the wrong %s: %v", name, err)
			}
			if !strings.Contains(strings.ToLower(err.Error()), "tls") {
				return fmt.Errorf("with the wrong %s, no hint of the cause: %w", name, err)
			}
			return nil
		})
		i.leave()
	}
}

func TestBadSettings(t *testing.T) {
	kafka := must(kfake.NewCluster(kfake.NumBrokers(1)))(t)
	defer kafka.Close()
	for want, cfg := range map[string]Config{
		"no brokers":         {},
		"letters, digits":    {Topic: "a b"},
		"must differ":        {Topic: "a", DeadLetterTopic: "a"},
		"partitions":         {Partitions: -1},
		"no PEM certificate": {CAFile: "config_test.go"},
		"CA file":            {CAFile: "missing.pem"},
		"its key file":       {CertFile: "config_test.go"},
		"client certificate": {CertFile: "config_test.go", KeyFile: "config_test.go"},
		"and a password":     {SASL: "plain", Username: "ann"},
		"must be plain":      {Username: "ann", Password: "secret"},
	} {
		if want != "no brokers" {
			cfg.Brokers = kafka.ListenAddrs()
		}
		if _, err := Open(nil, cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
