package testserver

import (
	"net/url"
	"path/filepath"
	"testing"
)

// SQLiteURL returns the address of a new SQLite database.
func SQLiteURL(t testing.TB) string {
	return "sqlite:" + filepath.Join(t.TempDir(), "trendline.db")
}

// EachStore runs test on a new SQLite database and on a new PostgreSQL one.
func EachStore(t *testing.T, test func(t *testing.T, databaseURL string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLiteURL(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, PostgresURL(t)) })
}

// ProxiedPostgres is PostgresURL through a proxy that can lose replies.
func ProxiedPostgres(t testing.TB) (databaseURL string, proxy *Proxy) {
	t.Helper()
	address, err := url.Parse(PostgresURL(t))
	Must(t, err)
	proxy = StartProxy(t, address.Host)
	address.Host = proxy.Addr
	return address.String(), proxy
}
