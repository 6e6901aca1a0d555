package timeline

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
)

const (
	streamFollows   = 300
	streamTweetRate = 20
	// sqlGrowthLimit leaves room for noise in a rate that should not grow at all.
	sqlGrowthLimit = 1.2
)

// BenchmarkStreams publishes to a tenth of the streams and then to all of them.
// Readers follow random accounts, so that every tweet has a like audience. They
// also all follow one famous account, whose single tweet is timed apart.
func BenchmarkStreams(b *testing.B) {
	s := newSite(b)
	streams, famous := *users/2, *users
	follows := s.follows.grow(streams, streamFollows-1, evenly(s.rng))
	for reader := range follows {
		follows[reader] = append(follows[reader], int32(famous))
	}
	s.setFollows(follows)
	s.importHistory(*users)
	s.warm()

	l, peakMemory := s.newListeners(), s.watchPeak(residentMemory)
	few := l.measure(streams / 10)
	many := l.measure(streams)
	report.Row{Measure: fmt.Sprintf("SQL traffic with %d streams", streams), Baseline: fmt.Sprintf("%d streams", streams/10),
		Unit: "transactions/s", Ours: many, Theirs: few, Target: sqlGrowthLimit, LowerIsBetter: true}.Print()

	authors := []int{famous}
	report.Figure(fmt.Sprintf("Until one tweet is on all %d streams", streams), slices.Max(l.delays(authors, l.publish(authors))), "ms")
	report.Limit("The server's largest resident memory", peakMemory()/1e6, 512, "MB")
}

// measure publishes for one run with some streams open. It prints how long
// delivery took, and returns the SQL transactions a second.
func (l *listeners) measure(streams int) (transactionRate float64) {
	l.open(streams)
	time.Sleep(statisticsDelay) // The SQL that opened the streams must not count.
	authors := make([]int, streamTweetRate*int(streamRun().Seconds()))
	for i := range authors {
		authors[i] = l.s.rng.IntN(*users)
	}
	before, start := l.s.transactions(), time.Now()
	sent := l.publish(authors)
	transactionRate = (l.s.transactions() - before) / time.Since(start).Seconds()
	millis := l.delays(authors, sent)
	measure := fmt.Sprintf("Delivery of %d events to %d streams of %d follows, %d tweets/s: ", len(millis), streams, streamFollows, streamTweetRate)
	report.Figure(measure+"median", quantile(millis, 0.5), "ms")
	report.Limit(measure+"p99", quantile(millis, 0.99), 100, "ms")
	return transactionRate
}

// publish posts a numbered tweet by each author, and returns when each request began.
func (l *listeners) publish(authors []int) []time.Time {
	posts, sent, text := make([][]byte, len(authors)), make([]time.Time, len(authors)), newTexts(l.s.rng)
	for i, author := range authors {
		posts[i] = l.s.postRequest(author, fmt.Sprintf("%s%d %s", numberMark, i, text()))
	}
	l.s.must(l.s.paced(streamTweetRate, len(posts), func(c *client, i int) error {
		sent[i] = time.Now()
		_, err := c.post(posts[i])
		return err
	}))
	return sent
}

// delays returns the milliseconds that the tweets took to each of their readers.
// It fails unless exactly the expected events arrive.
func (l *listeners) delays(authors []int, sent []time.Time) (millis []float64) {
	tweetsBy := make([][]int, *users+1)
	for number, author := range authors {
		tweetsBy[author] = append(tweetsBy[author], number)
	}
	time.Sleep(time.Second) // The work below must not compete with the last events.
	var expected []delivery
	for reader := range l.conns {
		for _, author := range slices.Concat(l.s.follows[reader], []int32{int32(reader)}) {
			for _, number := range tweetsBy[author] {
				expected = append(expected, delivery{reader, number})
			}
		}
	}
	arrivals := l.collect(len(expected))
	for _, d := range expected {
		at, arrived := arrivals[d]
		if !arrived {
			l.s.b.Fatalf("%s did not get tweet %d", user(d.reader), d.tweet)
		}
		millis = append(millis, inMillis(at.Sub(sent[d.tweet])))
	}
	if len(arrivals) != len(expected) || len(expected) == 0 {
		l.s.b.Fatalf("%d events came, and %d were expected", len(arrivals), len(expected))
	}
	return millis
}
