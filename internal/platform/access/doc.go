// Package access finds out whose a credential is, and signs user tokens.
//
// There are three kinds of credential: a server key, a token signed by HS256 with the server's own secret,
// and a token that an identity provider signed by RS256 or ES256. The two kinds of token have separate
// parsers and keys, so a provider's public key can never be used as an HS256 secret.
package access
