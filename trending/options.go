package trending

import (
	"log/slog"
	"time"
)

// Options configure an Engine. The zero value of each field is its default.
type Options struct {
	// Prefix starts every Redis key. The default is "tl".
	Prefix string
	// Capacity is how many items a bucket lists, at most 65,536. The default is 4,096.
	Capacity int
	// SketchWidth and SketchDepth size a count-min sketch, at four bytes a cell.
	// The defaults are 262,144 and 4; the depth is at most 8.
	SketchWidth, SketchDepth int
	// MaxCategories is how many there may be, besides those that tweets count into. The default is 64.
	MaxCategories int
	// RisingMinUsers is the fewest people that ByRising lists an item for. The default is 3.
	RisingMinUsers int
	// Now tells the time of events and windows. The default is time.Now.
	Now func() time.Time
	// Logger gets failures of background work. The default is slog.Default().
	Logger *slog.Logger
	// MaxScopes is how many scopes a category may have. The default is 10,000.
	MaxScopes int
	// ScopeCapacity is how many items a scope's bucket lists. The default is 256, or
	// Capacity if that is less.
	ScopeCapacity int
}
