package timeline

import (
	"flag"
	"time"
)

var (
	users   = flag.Int("users", 20_000, "the number of authors, at least 1,000; tweets, readers and streams scale with it")
	seconds = flag.Int("seconds", 60, "the length of a publishing run, and the most that any other run takes")
	server  = flag.String("server", "", "the absolute path of a trendline program to measure, instead of building one")
)

const (
	homeClients   = 32
	writers       = 64
	followsEach   = 100
	tweetsPerUser = 20
	// arrivalRate is the tweets a second that are published while pages are read.
	arrivalRate = 70
	// pageSize and cachedLength are Trendline's defaults.
	pageSize     = 20
	cachedLength = 800
)

func publishingRun() time.Duration { return time.Duration(*seconds) * time.Second }

func pageRun() time.Duration { return min(5*time.Second, publishingRun()) }

func streamRun() time.Duration { return min(20*time.Second, publishingRun()) }
