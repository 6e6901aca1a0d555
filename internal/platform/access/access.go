package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/trendline/trendline/internal/platform/fault"
	"github.com/trendline/trendline/internal/platform/wire"
)

const minSecret = 32

// Caller is someone whose credentials were good.
type Caller struct {
	User    string    // a user token's subject; empty for a server
	Expires time.Time // when that token ends
	KeyID   string    // names a server key without giving it away
}

// Verifier checks server keys and user tokens.
type Verifier struct {
	keys   [][sha256.Size]byte
	secret []byte
	parser *jwt.Parser
}

// NewVerifier refuses keys and secrets that are too short to be safe.
func NewVerifier(keys []string, secret string, now func() time.Time) (*Verifier, error) {
	v := &Verifier{
		secret: []byte(secret),
		parser: jwt.NewParser(jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(now)),
	}
	for i, key := range keys {
		key = strings.TrimSpace(key)
		if err := checkSecret(fmt.Sprintf("key %d of TRENDLINE_API_KEYS", i+1), key); err != nil {
			return nil, err
		}
		v.keys = append(v.keys, sha256.Sum256([]byte(key)))
	}
	if secret == "" {
		return v, nil
	}
	if v.Open() {
		return nil, errors.New("TRENDLINE_JWT_SECRET needs TRENDLINE_API_KEYS: without a server key the server is open, and tokens would guard nothing")
	}
	return v, checkSecret("TRENDLINE_JWT_SECRET", secret)
}

func checkSecret(name, secret string) error {
	if len(secret) < minSecret {
		return fmt.Errorf("%s has %d bytes, and needs at least %d (make one with: openssl rand -hex 32)", name, len(secret), minSecret)
	}
	return nil
}

// Open reports whether there are no keys, so that anyone may do anything.
func (v *Verifier) Open() bool { return len(v.keys) == 0 }

// Verify returns the owner of a credential. Its errors are safe to show.
func (v *Verifier) Verify(credential string) (Caller, error) {
	// Comparing digests with every key takes the same time whichever matches.
	digest, match := sha256.Sum256([]byte(credential)), 0
	for _, key := range v.keys {
		match |= subtle.ConstantTimeCompare(key[:], digest[:])
	}
	if match == 1 {
		return Caller{KeyID: hex.EncodeToString(digest[:4])}, nil
	}
	if len(v.secret) == 0 || strings.Count(credential, ".") != 2 {
		return Caller{}, errors.New("the credential is not a key of this server")
	}
	var c claims
	_, err := v.parser.ParseWithClaims(credential, &c, func(*jwt.Token) (any, error) { return v.secret, nil })
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return Caller{}, errors.New("the token has expired")
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return Caller{}, errors.New("the token's nbf is still ahead")
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return Caller{}, errors.New("the token has no exp")
	case err != nil:
		return Caller{}, errors.New("the token is not a JWT signed by HS256 with this server's secret")
	case wire.CheckUserID(string(c.User)) != nil:
		return Caller{}, errors.New("the token's sub is not a user id")
	}
	return Caller{User: string(c.User), Expires: c.ExpiresAt.Time}, nil
}

type claims struct {
	jwt.RegisteredClaims
	User wire.ID `json:"sub"` // a string or an integer, as everywhere
}

// Sign returns a token for user.
func Sign(secret, user string, expires time.Time) (string, error) {
	if err := checkSecret("TRENDLINE_JWT_SECRET", secret); err != nil {
		return "", err
	}
	if err := wire.CheckUserID(user); err != nil {
		return "", fault.At(err, "the user id")
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": user, "exp": expires.Unix()}).SignedString([]byte(secret))
}

// Loopback reports whether a host name or address can only mean this machine.
func Loopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && addr.IsLoopback())
}
