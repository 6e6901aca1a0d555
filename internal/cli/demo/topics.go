package demo

import (
	"math"
	"time"
)

// A category is a list of items whose popularity falls with their place in it.
type category struct {
	name   string
	leader float64 // the first item's usual count a minute
	people bool    // whether its events name who sent them
	scopes [][]string
	items  []string
	// bursts take turns. Each has a main item and then its echoes, which start
	// later and stay smaller.
	bursts [][]string
}

var categories = []category{
	{
		name: "hashtag", leader: 36, people: true, scopes: [][]string{{"country"}},
		items: []string{
			"#PondLife", "#AcornSeason", "#お花見", "#NapClub", "#قهوة", "#DamGoodWork", "#बारिश", "#Migración",
			"#рыбалка", "#NightShift", "#שקיעה", "#Frühstück", "#ทะเล", "#MossAppreciation",
		},
		bursts: [][]string{
			{"#CometWatch", "#LookUp", "#彗星"}, {"#FirstSnow", "#PawPrints", "#снег"}, {"#SalmonRun", "#Upstream", "#Lachs"},
		},
	},
	{
		name: "video", leader: 2400,
		items: []string{
			"otter-juggles-pebble", "how-to-build-a-dam", "sloth-speedrun", "owl-blinks-once", "ten-hours-of-rain",
			"crab-walks-forward", "goat-reviews-a-hat", "penguin-commute", "snail-unboxing", "moth-meets-lamp",
			"yak-haircut", "heron-stands-still",
		},
		bursts: [][]string{
			{"comet-over-the-pond", "frogs-react"}, {"fox-dives-into-snow", "hare-vanishes"}, {"bear-misses-salmon", "leap-in-slow-motion"},
		},
	},
	{
		name: "product", leader: 90, scopes: [][]string{{"country"}, {"department"}, {"country", "department"}},
		items: []string{
			"acorn-crate", "moss-pillow", "pebble-polish", "burrow-lamp", "reed-flute", "nest-liner",
			"tail-warmer", "bark-biscuits", "shell-wax", "lily-pad-xl", "antler-hooks", "whisker-comb",
		},
		bursts: [][]string{{"tiny-telescope", "star-chart"}, {"paw-mittens", "bark-sled"}, {"fishing-bib", "reed-waders"}},
	},
}

var hashtags = categories[0]

// usual returns the count a minute of the item in the given place, at a time.
func (c category) usual(place int, at time.Time) float64 {
	minute, p := float64(at.Unix())/60, float64(place)
	habit := 1 + 0.3*math.Sin(2*math.Pi*minute/(24*60)+p/2)
	wave := 1 + 0.35*math.Sin(2*math.Pi*minute/(31+4*p)+p*p)
	return c.leader / math.Pow(p+1, 0.6) * habit * wave
}

const (
	burstEvery = 45 * time.Minute
	echoDelay  = 3 * time.Minute
	burstPeak  = 18 * time.Minute
	// burstLead is how long the first burst has run when the demo starts.
	burstLead = 14 * time.Minute
)

// turn returns which burst it is, a time after the first began.
func (c category) turn(since time.Duration) int { return int(max(since, 0)/burstEvery) % len(c.bursts) }

// bursting returns the items whose turn it is.
func (c category) bursting(since time.Duration) []string { return c.bursts[c.turn(since)] }

// burstRate returns the count a minute of the bursting item in the given place.
func (c category) burstRate(place int, since time.Duration) float64 {
	x := max(0, float64(since%burstEvery-time.Duration(place)*echoDelay)/float64(burstPeak))
	return 6 * c.leader / float64(place+1) * math.Pow(x*math.Exp(1-x), 4)
}
