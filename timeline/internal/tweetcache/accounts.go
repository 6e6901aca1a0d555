package tweetcache

import (
	"context"

	"github.com/trendline/trendline/timeline/internal/changelog"
	"github.com/trendline/trendline/timeline/internal/privacy"
	"github.com/trendline/trendline/timeline/internal/store"
)

const accountBytes = 32 << 20

// Account is a cached user or group, which need not exist in SQL. The log keeps its description and flags
// right, but its counts may be out of date.
type Account struct {
	store.Profile
	Hash changelog.UserHash
	// JSON is the account encoded as a tweet's author.
	JSON []byte
}

func (a *Account) weight() int {
	return 360 + len(a.Key) + len(a.Name) + len(a.AvatarURL) + len(a.Metadata) + cap(a.JSON)
}

// Gate returns the gate that stands before all of the account's tweets.
func (a *Account) Gate() []privacy.Gate {
	return []privacy.Gate{privacy.NewGate(store.Gate{Keeper: a.Key}, a.Hash, a.Hash, &a.Account)}
}

// Accounts is the cache of accounts, by key.
type Accounts struct{ cache[string, Account] }

// NewAccounts returns an empty cache that observes log.
func NewAccounts(db *store.DB, log *changelog.Log, render func(*store.Profile) []byte) *Accounts {
	c := &Accounts{cache[string, Account]{log: log, bytes: accountBytes, weight: (*Account).weight}}
	c.alters = func(e changelog.Entry) (string, bool) {
		return e.User, e.Kind == changelog.Profiled || e.Kind == changelog.Erased
	}
	c.fetch = func(ctx context.Context, keys []string) (map[string]*Account, error) {
		profiles, err := db.Profiles(ctx, keys)
		accounts := make(map[string]*Account, len(keys))
		for _, key := range keys {
			a := &Account{Profile: profiles[key], Hash: changelog.HashUser(key)}
			a.Key = key
			a.JSON, accounts[key] = render(&a.Profile), a
		}
		return accounts, err
	}
	c.observe()
	return c
}

// One returns a single account.
func (c *Accounts) One(ctx context.Context, key string) (*Account, error) {
	accounts, err := c.Get(ctx, []string{key})
	if err != nil {
		return nil, err
	}
	return accounts[0], nil
}
