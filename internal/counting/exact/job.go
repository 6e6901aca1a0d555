package exact

// splitter rounds a float x to 40 bits as x*splitter - (x*splitter - x), which
// is Veltkamp's split and gives the same bits in every engine.
const splitter = 1<<13 + 1

// job is a count-then-top-K over a view. Spark gets it as JSON.
type job struct {
	// From and To bound the range [From, To), in minutes since the Unix epoch.
	From int64 `json:"from"`
	To   int64 `json:"to"`
	// Limit is how many items to return, of those whose count is above zero.
	Limit   int      `json:"limit"`
	Blocked []string `json:"blocked"`
	// Decay weighs a minute that is i before Newest by 1/(i+1), or with a
	// HalfLife, in minutes, by 2^(-i/HalfLife).
	Decay    bool    `json:"decay"`
	Newest   int64   `json:"newest"`
	HalfLife float64 `json:"half_life"`
	// Users and Spellings each cost another pass over the files.
	Users     bool `json:"users"`
	Spellings bool `json:"spellings"`
}

// entry is one item of a job's result, which is in order of rank.
type entry struct {
	Key   string  `json:"key"`
	Count int64   `json:"count"`
	Score float64 `json:"score"`
	// Level is the score as far as it is compared.
	Level float64 `json:"level"`
	// Spelling is the most used one, and of those the first bytewise. It is empty
	// when that is the key itself.
	Spelling string `json:"spelling"`
	Users    int64  `json:"users"`
}
