package config

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/trendline/trendline/internal/platform/access"
)

const minDatabasePool = 5

var prefixPattern = regexp.MustCompile(`^[A-Za-z0-9_.:-]{1,64}$`)

// Check reports settings that are unsafe or do not fit together.
func (s Settings) Check() error {
	host, _, err := net.SplitHostPort(s.Addr)
	switch {
	case err != nil:
		return fmt.Errorf("TRENDLINE_ADDR: %q is not host:port, such as 127.0.0.1:8080", s.Addr)
	case len(s.APIKeys) == 0 && !access.Loopback(host):
		return fmt.Errorf("TRENDLINE_ADDR: without a server key anyone may do anything, so %s is refused. "+
			"Listen on 127.0.0.1, or set TRENDLINE_API_KEYS (make one with: openssl rand -hex 32)", s.Addr)
	case (s.TLSCert == "") != (s.TLSKey == ""):
		return errors.New("TRENDLINE_TLS_CERT and TRENDLINE_TLS_KEY go together")
	case s.ArchiveURL != "" && !strings.HasPrefix(s.ArchiveURL, "file://") && !strings.HasPrefix(s.ArchiveURL, "s3://"):
		// Taken for a folder, a mistyped address would put the only copy on this instance's disk.
		return errors.New("TRENDLINE_ARCHIVE_URL must start with file:// or s3://")
	case s.DatabasePool < minDatabasePool:
		return fmt.Errorf("TRENDLINE_DATABASE_POOL must be at least %d: timelines need 3 connections, and trends 2", minDatabasePool)
	case s.Role != "all" && s.RedisURL == "":
		return fmt.Errorf("--role %s needs TRENDLINE_REDIS_URL: instances must share one Redis", s.Role)
	case !prefixPattern.MatchString(s.RedisPrefix):
		return fmt.Errorf("TRENDLINE_REDIS_PREFIX: %q must be 1 to 64 letters, digits or _.:-", s.RedisPrefix)
	}
	for name, value := range map[string]int64{
		"BUCKET_CAPACITY": int64(s.BucketCapacity), "SKETCH_WIDTH": int64(s.SketchWidth), "SKETCH_DEPTH": int64(s.SketchDepth),
		"MAX_SCOPES": int64(s.MaxScopes), "SCOPE_CAPACITY": int64(s.ScopeCapacity),
		"MAX_CATEGORIES": int64(s.MaxCategories), "RISING_MIN_USERS": int64(s.RisingMinUsers), "MAX_STREAMS": int64(s.MaxStreams),
		"CELEBRITY_THRESHOLD": int64(s.CelebrityThreshold), "TIMELINE_LENGTH": int64(s.TimelineLength),
		"MAX_TWEET_LENGTH": int64(s.MaxTweetLength), "MAX_FOLLOWS": int64(s.MaxFollows), "FANOUT_RATE": int64(s.FanoutRate),
		"KAFKA_PARTITIONS": int64(s.KafkaPartitions),
		"EXACT_MEMORY_MB":  s.ExactMemoryMB, "EXACT_TIMEOUT": int64(s.ExactTimeout), "EXACT_CONCURRENCY": int64(s.ExactConcurrency),
	} {
		if value < 1 {
			return fmt.Errorf("TRENDLINE_%s must be above 0", name)
		}
	}
	return nil
}

// CheckEnvironment looks for TRENDLINE_ variables that are not among known. A name that is close to a known
// one is an error, since a typo must not silently leave a setting at its default. Any other name gives only a
// warning in unknown, because platforms add variables of their own, such as TRENDLINE_SERVICE_HOST.
func CheckEnvironment(environ, known []string) (unknown []string, err error) {
	for _, entry := range environ {
		name, _, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, "TRENDLINE_") || strings.HasPrefix(name, "TRENDLINE_TEST_") || slices.Contains(known, name) {
			continue
		}
		distance := func(to string) int { return levenshtein.ComputeDistance(strings.ToUpper(name), to) }
		nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
		if distance(nearest) <= 2 {
			return nil, fmt.Errorf("%s is not a setting; did you mean %s?", name, nearest)
		}
		for _, setting := range known {
			if strings.HasPrefix(setting, name) && !strings.HasPrefix(nearest, name) {
				nearest = setting
			}
		}
		unknown = append(unknown, fmt.Sprintf("%s is not a setting and is ignored; the nearest is %s", name, nearest))
	}
	return unknown, nil
}
