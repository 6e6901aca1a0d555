package rank

// Reason says why a tweet or an account is recommended. Cursors hold the values: never renumber them.
type Reason uint8

// The reasons for a tweet. An account can have them too, on account of its tweets.
const (
	// Popular needs no tie to the reader.
	Popular Reason = iota
	// Following says that the tweet is from the reader's home, or by someone followed.
	Following
	// Network says that people whom the reader follows liked or retweeted it.
	Network
	// Similar says that people who engage with what the reader does wrote, liked or retweeted it.
	Similar
	// Hashtag says that it has a hashtag that the reader follows.
	Hashtag
	// TweetReasons is how many reasons a tweet can have.
	TweetReasons
)

// The reasons that only an account can have.
const (
	// FriendsOfFriends says that people whom the reader follows follow the account.
	FriendsOfFriends = TweetReasons + iota
	// Engaged says that the reader has liked or retweeted the account's tweets.
	Engaged
)

var reasonNames = [...]string{Popular: "popular", Following: "following", Network: "network", Similar: "similar", Hashtag: "hashtag",
	FriendsOfFriends: "friends_of_friends", Engaged: "engaged"}

func (r Reason) String() string { return reasonNames[r] }

// Weights has a weight for each reason of a tweet. Zero turns that reason off.
type Weights [TweetReasons]float64
