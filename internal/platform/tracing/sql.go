package tracing

import (
	"context"
	"regexp"
	"strings"
)

var (
	sqlWrite = regexp.MustCompile(`(?i)\b(insert|update|delete) (?:into |from )?(tl_[a-z_]+)`)
	sqlVerb  = regexp.MustCompile(`(?i)\b(select|insert|update|delete|begin|commit|rollback|set|pragma)\b`)
	sqlTable = regexp.MustCompile(`\btl_[a-z_]+`)
)

// Statement starts a step for an SQL statement on a system such as "postgresql". Its span has
// the name of its verb and one of our tables, as in "SELECT tl_tweets". The rest of
// the text is left out, since a few statements have their values in it.
func Statement(ctx context.Context, system, text string) Step {
	return startCall(ctx, SQL, system, func() string {
		if write := sqlWrite.FindStringSubmatch(text); write != nil { // It may come after a WITH that selects its rows.
			return strings.ToUpper(write[1]) + " " + write[2]
		}
		name := strings.TrimSpace(strings.ToUpper(sqlVerb.FindString(text)) + " " + sqlTable.FindString(text))
		if name == "" {
			return system
		}
		return name
	})
}
