package redisinfo

import (
	"strconv"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/trendline/trendline/internal/testserver"
)

// Bytes returns the memory in use.
func Bytes(b *testing.B, rdb *redis.Client) float64 { return total(b, rdb, "Memory", "used_memory") }

// CPUSeconds returns the CPU time so far.
func CPUSeconds(b *testing.B, rdb *redis.Client) float64 {
	return total(b, rdb, "CPU", "used_cpu_sys", "used_cpu_user")
}

func total(b *testing.B, rdb *redis.Client, section string, fields ...string) (sum float64) {
	info, err := rdb.InfoMap(b.Context(), section).Result()
	testserver.Must(b, err)
	for _, field := range fields {
		value, err := strconv.ParseFloat(info[section][field], 64)
		testserver.Must(b, err)
		sum += value
	}
	return sum
}
