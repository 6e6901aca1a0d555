package trending

import "time"

// Result is a list. It is shared between callers, and must not be changed.
type Result struct {
	Category string  `json:"category"`
	Window   string  `json:"window,omitempty"`
	By       Ranking `json:"by"`
	// Exact says that the counts are exact, and that the list is the true top K.
	Exact bool `json:"exact"`
	// Start and End are the range really covered, after rounding to buckets.
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// MaxUnlisted, for ByCount, is the most that an unlisted item can have, blocked ones aside.
	MaxUnlisted *int64 `json:"max_unlisted,omitempty"`
	Items       []Item `json:"items"`
	// Stale says that Redis is away or refuses writes, so recent events may be missing.
	Stale bool `json:"stale,omitempty"`
	// Rebuilding says that Redis has lost counts, which are being put back.
	Rebuilding bool `json:"rebuilding,omitempty"`
	// Scope has the fields of the query's scope, if it had one.
	Scope map[string]string `json:"scope,omitempty"`
	// UnknownCategory says that no such category has had events or been declared.
	UnknownCategory bool `json:"unknown_category,omitempty"`
}

// Item is one line of a list.
type Item struct {
	Rank int `json:"rank"`
	// Item is Key; but for a hashtag, "#" and a spelling that people used.
	Item string `json:"item"`
	Key  string `json:"key"`
	// The true count is between ApproxCount and MaxCount.
	ApproxCount int64   `json:"approx_count"`
	MaxCount    int64   `json:"max_count"`
	Score       float64 `json:"score"`
	// Users estimates the distinct user ids. It is 0 where unknown.
	Users int64 `json:"users,omitempty"`
	// Expected, for ByRising, is how many users the item's history predicts.
	Expected float64 `json:"expected,omitempty"`
}
