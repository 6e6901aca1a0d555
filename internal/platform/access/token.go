package access

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/trendline/trendline/internal/platform/wire"
)

// nbfLeeway lets a fresh token pass when its signer's clock is a little ahead.
const nbfLeeway = 5 * time.Second

// ErrExpired refuses a token whose signature is good and whose time is over.
var ErrExpired = errors.New("the token has expired")

func newParser(now func() time.Time, algorithms []string, more ...jwt.ParserOption) *jwt.Parser {
	return jwt.NewParser(append(more,
		jwt.WithValidMethods(algorithms), jwt.WithExpirationRequired(), jwt.WithLeeway(nbfLeeway), jwt.WithTimeFunc(now))...)
}

// verifyToken checks a JWT with the secret or with the provider's keys. The token must have three segments.
func (v *Verifier) verifyToken(ctx context.Context, token string) (caller Caller, err error) {
	segments := strings.Split(token, ".")
	if v.provider == nil || (v.secret != nil && decodeSegment(segments[0])["alg"] == jwt.SigningMethodHS256.Alg()) {
		caller, err = v.secret.verify(token)
	} else {
		caller, err = v.provider.verify(ctx, token)
	}
	switch {
	case err != nil:
		return Caller{}, err
	case !v.now().Before(caller.Expires): // The parser applies nbfLeeway to exp too, but exp must be exact.
		return Caller{}, ErrExpired
	case wire.CheckUserID(caller.User) != nil:
		return Caller{}, errors.New("the token's sub is not a user id")
	}
	caller.Moderator = v.moderator.name != "" && v.moderator.matches(decodeSegment(segments[1]))
	return caller, nil
}

// decodeSegment reads a token's header or claims. It returns nil if they are malformed.
func decodeSegment(segment string) (object map[string]any) {
	data, err := base64.RawURLEncoding.DecodeString(segment)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err != nil || decoder.Decode(&object) != nil {
		return nil
	}
	return object
}

// explain turns a parser's error into one that is safe to show. An error that is not about the token's times
// is replaced with the message otherwise.
func explain(err error, otherwise string) error {
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return ErrExpired
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return errors.New("the token's nbf is still ahead")
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return errors.New("the token has no exp")
	}
	return errors.New(otherwise)
}
