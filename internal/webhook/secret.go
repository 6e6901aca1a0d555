package webhook

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/trendline/trendline/internal/platform/fault"
)

const (
	secretPrefix = "whsec_"
	// The specification bounds the bytes of a secret.
	minSecret, maxSecret = 24, 64
	// rotationTime is how long a secret still signs once it has been replaced.
	rotationTime = 24 * time.Hour
)

// parseSecret returns a secret in the specification's form. It may lack its prefix or padding, and have white
// space in it. URL-safe base64 is refused, since receivers' libraries would not read the same key from it.
func parseSecret(text string) (string, error) {
	text = strings.TrimPrefix(strings.Join(strings.Fields(text), ""), secretPrefix)
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	var cause string
	switch {
	case text == "":
		cause = "it is empty"
	case err != nil:
		cause = "it is not standard base64"
	case len(key) < minSecret || len(key) > maxSecret:
		cause = fmt.Sprintf("it has %d", len(key))
	default:
		return secretPrefix + base64.StdEncoding.EncodeToString(key), nil
	}
	return "", fault.Invalid.New("secret: must be whsec_ and the base64 of %d to %d random bytes, but %s; make one with: echo whsec_$(openssl rand -base64 32)",
		minSecret, maxSecret, cause)
}

// secrets returns those that sign the webhook's messages.
func (h *hook) secrets(now time.Time) []string {
	if h.oldSecret == "" || now.Sub(timeOf(h.rotatedAt)) >= rotationTime {
		return []string{h.secret}
	}
	return []string{h.secret, h.oldSecret}
}
