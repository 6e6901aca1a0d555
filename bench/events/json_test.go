package events

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/trendline/trendline/bench/internal/report"
	"github.com/trendline/trendline/internal/counting/eventjson"
	"github.com/trendline/trendline/internal/counting/ingest"
)

const perBody = 5000

// bodies returns requests of JSON Lines, Zipf 1.1 over 100 million items. Full
// events also have a user and a timestamp, each a different one.
func bodies(n int, full bool) [][]byte {
	random := rand.New(rand.NewPCG(1, 2))
	zipf, at := rand.NewZipf(random, 1.1, 1, 100_000_000), time.Now().Add(-time.Hour).Truncate(time.Second)
	out := make([][]byte, n)
	for i := range n * perBody {
		ev := ingest.Event{Category: "video", Item: "v" + strconv.FormatUint(zipf.Uint64(), 10)}
		if full {
			ev.Time, ev.UserID = at.Add(time.Duration(i)*time.Millisecond), "u"+strconv.Itoa(random.IntN(1_000_000))
		}
		out[i/perBody] = append(eventjson.Append(out[i/perBody], ev), '\n')
	}
	return out
}

func ownParser(body []byte) (int, error) {
	return eventjson.Each(body, nil, func(ingest.Event) error { return nil })
}

func standardParser(body []byte) (n int, err error) {
	var ev struct {
		Item      string    `json:"item_id"`
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Count     int64     `json:"count"`
		User      string    `json:"user_id"`
	}
	for decoder := json.NewDecoder(bytes.NewReader(body)); err == nil && decoder.More(); n++ {
		err = decoder.Decode(&ev)
	}
	return n, err
}

func BenchmarkReadingJSON(b *testing.B) {
	for _, shape := range []struct {
		name string
		full bool
	}{{"item and type", false}, {"with user and timestamp", true}} {
		requests := bodies(100, shape.full)
		nanos := func(parse func([]byte) (int, error)) float64 {
			start := time.Now()
			for _, body := range requests {
				if n, err := parse(body); n != perBody || err != nil {
					b.Fatal(n, err)
				}
			}
			return float64(time.Since(start)) / float64(len(requests)*perBody)
		}
		report.Row{
			Measure: "Reading an event's JSON, " + shape.name, Baseline: "encoding/json", Unit: "ns",
			Ours: nanos(ownParser), Theirs: nanos(standardParser), Target: 1, LowerIsBetter: true,
		}.Print()
	}
}
