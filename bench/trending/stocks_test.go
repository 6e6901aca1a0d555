package trending

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/testserver"
	"github.com/trendline/trendline/trending"
)

const (
	// spikeRatio is the trading volume, over its recent median, that counts as news.
	spikeRatio   = 1.5
	stocksListed = 3
	// leastUsers is the default of TRENDLINE_RISING_MIN_USERS. The other formulas get the same.
	leastUsers = 3
	marketDay  = 24 * time.Hour
)

// mentions holds the distinct users of each stock in one day.
type mentions map[string]map[string]bool

func (m mentions) total() (n float64) {
	for _, users := range m {
		n += float64(len(users))
	}
	return n
}

// formula scores a stock by today, which is days[0], and the seven days before. It lists those above 0.
type formula func(stock string, days []mentions) float64

// usersIn adds up a stock's users, and all stocks' users, over some days.
func usersIn(stock string, days []mentions) (own, all float64) {
	for _, m := range days {
		own, all = own+float64(len(m[stock])), all+m.total()
	}
	return own, all
}

var formulas = map[string]formula{
	"count": func(stock string, days []mentions) float64 { return float64(len(days[0][stock])) },
	"Mastodon's formula": func(stock string, days []mentions) float64 {
		observed, expected := float64(len(days[0][stock])), max(float64(len(days[1][stock])), 1)
		return max(observed-expected, 0) * (observed - expected) / expected
	},
	"JLH": func(stock string, days []mentions) float64 {
		own, all := usersIn(stock, days[:1])
		ownInWeek, allInWeek := usersIn(stock, days)
		foreground, background := own/all, ownInWeek/allInWeek
		return (foreground - background) * foreground / background
	},
	"df-idf": func(stock string, days []mentions) float64 {
		before, _ := usersIn(stock, days[1:])
		return float64(len(days[0][stock])+1) / (math.Log(before/float64(len(days)-1)+1) + 1)
	},
}

func (f formula) list(days []mentions) (stocks []string) {
	scores := map[string]float64{}
	for stock, users := range days[0] {
		if len(users) >= leastUsers && f(stock, days) > 0 {
			stocks, scores[stock] = append(stocks, stock), f(stock, days)
		}
	}
	slices.SortFunc(stocks, func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return stocks[:min(len(stocks), stocksListed)]
}

// tally compares lists with the spikes of their days.
type tally struct{ found, listed, spikes float64 }

func tallyOf(list []string, spikes map[string]bool) tally {
	t := tally{listed: float64(len(list)), spikes: float64(len(spikes))}
	for _, stock := range list {
		if spikes[stock] {
			t.found++
		}
	}
	return t
}

func sumOf(days ...tally) (sum tally) {
	for _, t := range days {
		sum = tally{sum.found + t.found, sum.listed + t.listed, sum.spikes + t.spikes}
	}
	return sum
}

func (t tally) f1() float64 { return 2 * t.found / (t.listed + t.spikes) }

// leadInterval returns the 95% interval of our lead in F1, by a paired bootstrap over the days.
func leadInterval(ours, theirs []tally) (low, high float64) {
	random, leads := rand.New(rand.NewPCG(1, 1)), make([]float64, 10000)
	for i := range leads {
		var own, other tally
		for range ours {
			day := random.IntN(len(ours))
			own, other = sumOf(own, ours[day]), sumOf(other, theirs[day])
		}
		leads[i] = own.f1() - other.f1()
	}
	slices.Sort(leads)
	return leads[len(leads)/40], leads[len(leads)-1-len(leads)/40]
}

// spikesByDay returns the stocks whose volume spiked on each trading day.
func spikesByDay(b *testing.B) map[string]map[string]bool {
	spikes := map[string]map[string]bool{}
	for _, row := range testserver.Rows(b, "stocks/volume.csv.gz") {
		ratio, err := strconv.ParseFloat(row[2], 64)
		if must(b, err); spikes[row[0]] == nil {
			spikes[row[0]] = map[string]bool{}
		}
		if ratio >= spikeRatio {
			spikes[row[0]][row[1]] = true
		}
	}
	return spikes
}

// BenchmarkRisingStocks replays a year of mentions of stocks, and at each close of the market lists
// the three that rose most in 24 hours. The formula was chosen on the first half of the year.
func BenchmarkRisingStocks(b *testing.B) {
	const ours = "by=rising"
	rows, spikes := testserver.Rows(b, "stocks/mentions.csv.gz"), spikesByDay(b)
	closing := time.Date(2014, 1, 1, 21, 0, 0, 0, time.UTC)
	clock := testserver.NewClock(closing.Add(-time.Second))
	engine, err := trending.New(startRedis(b), trending.Options{Now: clock.Now, Logger: newLogger(b)})
	must(b, err)
	defer func() { must(b, engine.Close(ctx)) }()

	var days []mentions
	halves := [2]map[string][]tally{{}, {}}
	for ; closing.Year() == 2014; closing = closing.Add(marketDay) {
		clock.Set(closing.Add(-time.Second))
		days = append([]mentions{{}}, days[:min(len(days), 7)]...)
		var events []trending.Event
		for ; len(rows) > 0 && rows[0][0] < closing.Format(time.RFC3339); rows = rows[1:] {
			stock, user := rows[0][1], rows[0][2]
			at, err := time.Parse(time.RFC3339, rows[0][0])
			if must(b, err); days[0][stock] == nil {
				days[0][stock] = map[string]bool{}
			}
			days[0][stock][user], events = true, append(events, trending.Event{Category: "stock", Item: stock, UserID: user, Time: at})
		}
		must(b, engine.Add(ctx, events...))
		must(b, engine.Sync(ctx))
		spiked, traded := spikes[closing.Format(time.DateOnly)]
		if !traded || len(days) < 8 {
			continue
		}
		top, err := engine.Top(ctx, trending.Query{Category: "stock", K: stocksListed, Window: marketDay, By: trending.ByRising})
		must(b, err)
		var rising []string
		for _, item := range top.Items {
			rising = append(rising, item.Key)
		}
		half := halves[(closing.Month()-1)/6]
		half[ours] = append(half[ours], tallyOf(rising, spiked))
		for name, f := range formulas {
			half[name] = append(half[name], tallyOf(f.list(days), spiked))
		}
	}
	for i, months := range []string{"January to June, on which it was tuned", "July to December"} {
		own := sumOf(halves[i][ours]...)
		for _, name := range slices.Sorted(maps.Keys(formulas)) {
			other := sumOf(halves[i][name]...)
			low, high := leadInterval(halves[i][ours], halves[i][name])
			report.Row{Measure: fmt.Sprintf("Rising stocks, %s: %.0f of %.0f spikes in %.0f listed", months, own.found, own.spikes, own.listed),
				Baseline: fmt.Sprintf("%s, %.0f in %.0f (our lead is %+.3f to %+.3f)", name, other.found, other.listed, low, high),
				Unit:     "F1", Ours: own.f1(), Theirs: other.f1(), Target: 1}.Print()
		}
	}
}
