package claim

import (
	"context"
	"crypto/rand"

	"github.com/trendline/trendline/internal/platform/sqldb"
)

const (
	// keptTokens is how many replaced tokens stay valid. A slow instance, or a Redis that is rolled back, can put
	// an old token back into the resource.
	keptTokens = 1024
	pruneEvery = 64
)

// Tokens is the tokens that one database has issued for one resource.
type Tokens struct {
	DB       *sqldb.DB
	Resource string
}

// Has reports whether this database issued a token. On a standby that lacks the token it returns an error,
// since the token may not have been replicated yet.
func (t Tokens) Has(ctx context.Context, token string) (found bool, err error) {
	err = t.DB.Read.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM tl_claims WHERE token = $1)`, token).Scan(&found)
	if err == nil && !found {
		err = t.DB.CheckWritable(ctx)
	}
	return found, err
}

// Issue stores a token to replace current, the one that the resource holds.
func (t Tokens) Issue(ctx context.Context, current string) (string, error) {
	token, seq := rand.Text(), int64(0)
	err := t.DB.Write.QueryRowContext(ctx, `INSERT INTO tl_claims (token, resource, seq)
		VALUES ($1, $2, (SELECT coalesce(max(seq), 0) + 1 FROM tl_claims WHERE resource = $2)) RETURNING seq`, token, t.Resource).Scan(&seq)
	if err != nil {
		return "", err
	}
	if seq%pruneEvery == 0 { // What this fails to delete, the next one does.
		_, _ = t.DB.Write.ExecContext(ctx, `DELETE FROM tl_claims WHERE resource = $1 AND seq < (SELECT seq - $3 FROM tl_claims WHERE token = $2)`,
			t.Resource, current, keptTokens)
	}
	return token, nil
}

// Newest returns the token that was issued last, for a database that cannot store another.
func (t Tokens) Newest(ctx context.Context) (token string, err error) {
	err = t.DB.Read.QueryRowContext(ctx, `SELECT token FROM tl_claims WHERE resource = $1 ORDER BY seq DESC LIMIT 1`, t.Resource).Scan(&token)
	return token, err
}
