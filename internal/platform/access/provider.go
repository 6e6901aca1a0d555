package access

import (
	"context"
	"errors"
	"slices"

	"github.com/golang-jwt/jwt/v5"
)

// provider checks the tokens of an identity provider.
type provider struct {
	issuer    string
	audiences []string
	parser    *jwt.Parser
	keys      *keyCache
}

func newProvider(opts Options) *provider {
	return &provider{
		issuer: opts.Issuer, audiences: opts.Audiences,
		parser: newParser(opts.Now, []string{"RS256", "ES256"}),
		keys:   startKeyCache(opts.JWKSURL, opts.Now, opts.Logger),
	}
}

func (p *provider) verify(ctx context.Context, token string) (Caller, error) {
	// The claims go into a map, because a struct matches names without regard to case. Another customer
	// of a provider with shared keys could otherwise pass with custom claims named ISS and AUD.
	claims := jwt.MapClaims{}
	var refusal error
	_, err := p.parser.ParseWithClaims(token, claims, func(parsed *jwt.Token) (any, error) {
		// A token that is meant for someone else is refused before it can cause a fetch.
		if refusal = p.checkIssuerAndAudience(claims); refusal != nil {
			return nil, refusal
		}
		var keys *keySet
		kid, _ := parsed.Header["kid"].(string)
		if keys, refusal = p.keys.setWithKey(ctx, kid); refusal != nil {
			return nil, refusal
		}
		return keys.choose(parsed)
	})
	if refusal != nil {
		return Caller{}, refusal
	}
	if err != nil {
		return Caller{}, explain(err, "the token is not a JWT signed by RS256 or ES256 with a key of the identity provider")
	}
	user, _ := claims.GetSubject()           // A sub of another type gives "", which is no user id.
	expires, _ := claims.GetExpirationTime() // The parser has checked it.
	return Caller{User: user, Expires: expires.Time}, nil
}

// checkIssuerAndAudience checks a token's iss and aud against those that are configured.
func (p *provider) checkIssuerAndAudience(claims jwt.MapClaims) error {
	if issuer, _ := claims.GetIssuer(); p.issuer != "" && issuer != p.issuer {
		return errors.New("the token's iss is not exactly this server's TRENDLINE_JWT_ISSUER")
	}
	audiences, _ := claims.GetAudience()
	if len(p.audiences) > 0 && !slices.ContainsFunc(audiences, func(aud string) bool { return slices.Contains(p.audiences, aud) }) {
		return errors.New("the token's aud does not name this server's TRENDLINE_JWT_AUDIENCE")
	}
	return nil
}
