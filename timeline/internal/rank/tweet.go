package rank

import (
	"math"
	"time"
)

const (
	// An act adds to a tweet's heat twice: 1 that fades quickly, and lastingShare that fades slowly.
	quickHalfLife   = time.Hour
	lastingHalfLife = 24 * time.Hour
	lastingShare    = 0.01
)

// User is an account. Key is a hash of Name.
type User struct {
	Key  uint64
	Name string
}

// Act is a user's like or retweet. At is in Unix milliseconds, like every time in this package.
type Act struct {
	User
	At int64
}

// Tweet is a tweet with its newest acts.
type Tweet struct {
	ID, At int64
	Author User
	// Acts are newest first. No user has two, and the author has none.
	Acts []Act
	// Earlier counts the acts that are older than all of Acts.
	Earlier int64
	// Private says that the tweet was not public when it was read. It only keeps such tweets from crowding out others.
	Private bool
}

// decay returns what is left after some milliseconds. The future counts as the present.
func decay(age int64, halfLife time.Duration) float64 {
	return math.Exp2(-float64(max(age, 0)) / float64(halfLife.Milliseconds()))
}

// meanDecay is the mean of decay between two ages.
func meanDecay(young, old int64, halfLife time.Duration) float64 {
	if young = max(young, 0); old <= young {
		return decay(young, halfLife)
	}
	return (decay(young, halfLife) - decay(old, halfLife)) * float64(halfLife.Milliseconds()) / (math.Ln2 * float64(old-young))
}

func actHeat(age int64) float64 {
	return decay(age, quickHalfLife) + lastingShare*decay(age, lastingHalfLife)
}

// heat returns the number of acts on the tweet, each decayed by its age. Writing the tweet counts as an act.
// The Earlier acts are assumed to be evenly spread in time.
func (t *Tweet) heat(now int64) float64 {
	heat, young, old := actHeat(now-t.At), now-t.At, now-t.At
	for _, a := range t.Acts {
		young = now - a.At
		heat += actHeat(young)
	}
	if t.Earlier > 0 {
		heat += float64(t.Earlier) * (meanDecay(young, old, quickHalfLife) + lastingShare*meanDecay(young, old, lastingHalfLife))
	}
	return heat
}

// Worth returns a value by which to choose the tweets to keep when there is no room for all. It is higher for
// tweets with many acts, and with recent ones.
func (t *Tweet) Worth(now int64) float64 {
	const unanswered = 0.1 // what a tweet with no acts counts for
	last := t.At
	if len(t.Acts) > 0 {
		last = t.Acts[0].At
	}
	return (unanswered + float64(len(t.Acts)) + float64(t.Earlier)) * decay(now-last, lastingHalfLife)
}
