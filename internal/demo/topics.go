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
	items  []string
	bursts []string // items that are never seen but in their turn to burst
}

var categories = []category{
	{
		name: "hashtag", leader: 36, people: true,
		items: []string{
			"#PondLife", "#AcornSeason", "#お花見", "#NapClub", "#قهوة", "#DamGoodWork", "#बारिश", "#Migración",
			"#рыбалка", "#NightShift", "#שקיעה", "#Frühstück", "#ทะเล", "#MossAppreciation",
		},
		bursts: []string{"#CometWatch", "#FirstSnow", "#SalmonRun", "#DoubleRainbow"},
	},
	{
		name: "video", leader: 2400,
		items: []string{
			"otter-juggles-pebble", "how-to-build-a-dam", "sloth-speedrun", "owl-blinks-once", "ten-hours-of-rain",
			"crab-walks-forward", "goat-reviews-a-hat", "penguin-commute", "snail-unboxing", "moth-meets-lamp",
			"yak-haircut", "heron-stands-still",
		},
		bursts: []string{"comet-over-the-pond", "fox-dives-into-snow", "bear-misses-salmon", "rainbow-timelapse"},
	},
	{
		name: "product", leader: 90,
		items: []string{
			"acorn-crate", "moss-pillow", "pebble-polish", "burrow-lamp", "reed-flute", "nest-liner",
			"tail-warmer", "bark-biscuits", "shell-wax", "lily-pad-xl", "antler-hooks", "whisker-comb",
		},
		bursts: []string{"tiny-telescope", "paw-mittens", "fishing-bib", "leaf-umbrella"},
	},
}

// usual returns the count a minute of the item in the given place, at a time.
func (c category) usual(place int, at time.Time) float64 {
	minute, p := float64(at.Unix())/60, float64(place)
	habit := 1 + 0.3*math.Sin(2*math.Pi*minute/(24*60)+p/2)
	wave := 1 + 0.35*math.Sin(2*math.Pi*minute/(31+4*p)+p*p)
	return c.leader / math.Pow(p+1, 0.6) * habit * wave
}

const (
	burstEvery = 45 * time.Minute
	burstPeak  = 18 * time.Minute
	// burstLead is how long the first burst has run when the demo starts.
	burstLead = 14 * time.Minute
)

// burst returns the item that is bursting a time after the first burst began,
// and its count a minute, which is 0 before then.
func (c category) burst(since time.Duration) (string, float64) {
	since = max(since, 0)
	x := float64(since%burstEvery) / float64(burstPeak)
	return c.bursts[int(since/burstEvery)%len(c.bursts)], 5 * c.leader * math.Pow(x*math.Exp(1-x), 4)
}
