package foryou

import (
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/trendline/trendline/internal/testserver"
)

// dataset is a log of shares.
type dataset struct {
	name, file string
	// part is how much of the whole log the file holds.
	part float64
	// squeezed says that the time up to the cut is scaled to fit the feed's week.
	squeezed bool
	// target is the ratio to decayed popularity to reach.
	target float64
}

// week is a little under the 7 days of For you, so that a squeezed log's first item is still in.
const week = 7*24*time.Hour - 144*time.Minute

type share struct {
	user, item string
	// age is the time from the share to the cut.
	age time.Duration
}

// split is a log at a cut.
type split struct {
	past []share
	// shared has what each user shared before the cut. future has what users shared in the
	// next 10% of the log, of the items that existed at the cut.
	shared, future map[string]map[string]bool
}

// splitAt cuts the rows, which are a time in seconds, a user and an item, at a fraction of the whole log.
func (d dataset) splitAt(b *testing.B, cut float64) split {
	rows := testserver.Rows(b, "shares/"+d.file)
	place := func(fraction float64) int { return int(math.Round(float64(len(rows)) * fraction / d.part)) }
	if place(cut) < 1 || place(cut+0.1) > len(rows) {
		b.Fatalf("%s cannot be cut at %v", d.file, cut)
	}
	seconds := func(row []string) float64 {
		n, err := strconv.ParseFloat(row[0], 64)
		testserver.Must(b, err)
		return n
	}
	now, second := seconds(rows[place(cut)]), float64(time.Second)
	if d.squeezed {
		second = float64(week) / (now - seconds(rows[0]))
	}
	s, exists := split{shared: map[string]map[string]bool{}, future: map[string]map[string]bool{}}, map[string]bool{}
	add := func(to map[string]map[string]bool, row []string) {
		if to[row[1]] == nil {
			to[row[1]] = map[string]bool{}
		}
		to[row[1]][row[2]] = true
	}
	for _, row := range rows[:place(cut)] {
		s.past, exists[row[2]] = append(s.past, share{row[1], row[2], time.Duration((now - seconds(row)) * second)}), true
		add(s.shared, row)
	}
	for _, row := range rows[place(cut):place(cut+0.1)] {
		if exists[row[2]] {
			add(s.future, row)
		}
	}
	return s
}

// hitRate returns the percentage of the users with a future whose list holds an item of it.
func (s split) hitRate(list func(user string) []string) float64 {
	hits := 0
	for user, future := range s.future {
		for _, item := range list(user) {
			if future[item] {
				hits++
				break
			}
		}
	}
	return 100 * float64(hits) / float64(len(s.future))
}
