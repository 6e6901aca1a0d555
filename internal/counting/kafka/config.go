package kafka

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// Config says how to reach Kafka. Only Brokers is required.
type Config struct {
	Brokers         []string
	Topic           string // default trendline-events
	Group           string // default trendline
	DeadLetterTopic string // default Topic + ".dead"
	Partitions      int    // of the topic, when it has to be created; default 16

	TLS               bool   // implied by any of the files
	CAFile            string // default the system's roots
	CertFile, KeyFile string

	SASL               string // plain, scram-sha-256 or scram-sha-512
	Username, Password string

	Consume bool // join the group; without it, only publish
	Now     func() time.Time
	Logger  *slog.Logger

	// Tests change these.
	brokerTimeout time.Duration // how long Kafka may go without answering
	interval      time.Duration // between checks of the topic, and between retries
}

var topicName = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,249}$`)

// complete fills in the defaults and checks the names.
func (c *Config) complete() error {
	c.Topic = cmp.Or(c.Topic, "trendline-events")
	c.Group = cmp.Or(c.Group, "trendline")
	c.DeadLetterTopic = cmp.Or(c.DeadLetterTopic, c.Topic+".dead")
	c.Partitions = cmp.Or(c.Partitions, 16)
	c.Logger = cmp.Or(c.Logger, slog.Default()).With("topic", c.Topic)
	c.brokerTimeout = cmp.Or(c.brokerTimeout, 10*time.Second)
	c.interval = cmp.Or(c.interval, time.Second)
	if c.Now == nil {
		c.Now = time.Now
	}
	for _, name := range []string{c.Topic, c.DeadLetterTopic} {
		if !topicName.MatchString(name) {
			return fmt.Errorf("topic %q must be 1 to 249 letters, digits, dots, hyphens or underscores", name)
		}
	}
	switch {
	case len(c.Brokers) == 0:
		return errors.New("no brokers are set")
	case c.Topic == c.DeadLetterTopic:
		return errors.New("the dead-letter topic must differ from the topic")
	case c.Partitions < 1 || c.Partitions > math.MaxInt32:
		return errors.New("the number of partitions must be positive")
	}
	return nil
}

// connection returns the options that the producer and the consumer share.
func (c *Config) connection() ([]kgo.Opt, error) {
	// A moved leader is followed sooner than by the default of five seconds.
	opts := []kgo.Opt{kgo.SeedBrokers(c.Brokers...), kgo.ClientID("trendline"), kgo.MetadataMinAge(c.interval)}
	if c.TLS || c.CAFile != "" || c.CertFile != "" || c.KeyFile != "" {
		config, err := c.tlsConfig()
		if err != nil {
			return nil, err
		}
		opts = append(opts, kgo.DialTLSConfig(config))
	}
	if c.SASL != "" || c.Username != "" || c.Password != "" {
		mechanism, err := c.mechanism()
		if err != nil {
			return nil, err
		}
		opts = append(opts, kgo.SASL(mechanism))
	}
	return opts, nil
}

func (c *Config) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if c.CAFile != "" {
		pem, err := os.ReadFile(c.CAFile)
		if err != nil {
			return nil, fmt.Errorf("CA file: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("CA file %s holds no PEM certificate", c.CAFile)
		}
	}
	if (c.CertFile == "") != (c.KeyFile == "") {
		return nil, errors.New("a client certificate needs both its certificate file and its key file")
	}
	if c.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (c *Config) mechanism() (sasl.Mechanism, error) {
	if c.Username == "" || c.Password == "" {
		return nil, errors.New("SASL needs a username and a password")
	}
	switch strings.ToLower(c.SASL) {
	case "plain":
		return plain.Auth{User: c.Username, Pass: c.Password}.AsMechanism(), nil
	case "scram-sha-256":
		return scram.Auth{User: c.Username, Pass: c.Password}.AsSha256Mechanism(), nil
	case "scram-sha-512":
		return scram.Auth{User: c.Username, Pass: c.Password}.AsSha512Mechanism(), nil
	}
	return nil, errors.New("the SASL mechanism must be plain, scram-sha-256 or scram-sha-512")
}
