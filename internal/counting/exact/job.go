package exact

import (
	"context"

	"github.com/trendline/trendline/internal/counting/archive"
)

// splitter rounds a float x to 40 bits as x*splitter - (x*splitter - x), which
// is Veltkamp's split and gives the same bits in every engine.
const splitter = 1<<13 + 1

// job asks for the leading items of an archive.View, once every item has been summed. Spark gets it as
// JSON.
type job struct {
	// From and To bound the range [From, To), in minutes since the Unix epoch.
	From int64 `json:"from"`
	To   int64 `json:"to"`
	// Scope, unless empty, picks its rows from files that hold many scopes.
	Scope string `json:"scope"`
	// Limit is how many items to return, of those whose count is above zero.
	Limit   int      `json:"limit"`
	Blocked []string `json:"blocked"`
	// Decay weighs a minute that is i before Newest by 1/(i+1), or with a
	// HalfLife, in minutes, by 2^(-i/HalfLife).
	Decay    bool    `json:"decay"`
	Newest   int64   `json:"newest"`
	HalfLife float64 `json:"half_life"`
	// ByUsers scores an item by its distinct users, or by its count if that is less.
	// Items without users are left out.
	ByUsers bool `json:"by_users"`
	// Users and Spellings each cost another pass over the files.
	Users     bool `json:"users"`
	Spellings bool `json:"spellings"`
	// Deficit asks for the outcome's deficit. Only corrections need it, and they run on DuckDB.
	Deficit bool `json:"-"`
}

// engine runs a job over a view that has at least one file.
type engine func(context.Context, *archive.View, job) (outcome, error)

// outcome is the result of a job.
type outcome struct {
	top []entry // in order of rank
	// deficit is the most by which any one item's retractions outnumber its events.
	deficit int64
}

// entry is one item of a list.
type entry struct {
	Key   string  `json:"key"`
	Count int64   `json:"count"`
	Score float64 `json:"score"`
	// Level is the value that entries are ordered by: the score, rounded by splitter if it is decayed.
	Level float64 `json:"level"`
	// Spelling is the most used one, and of those the first bytewise. It is empty
	// when that is the key itself.
	Spelling string `json:"spelling"`
	Users    int64  `json:"users"`
}
