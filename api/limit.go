package api

import (
	"fmt"
	"math"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"github.com/go-redis/redis_rate/v10"

	"github.com/trendline/trendline/internal/platform/config"
	"github.com/trendline/trendline/internal/platform/wire"
)

func (h *handlers) limit(c *call) error {
	switch {
	case c.caller.User == "":
		return h.spendAllowance(c, "server", c.caller.KeyID, h.settings.RateLimitServer)
	case c.Request.Method == http.MethodGet, c.headersOnly():
		return h.spendAllowance(c, "read", c.caller.User, h.settings.RateLimitRead)
	}
	return h.spendAllowance(c, "write", c.caller.User, h.settings.RateLimitWrite)
}

// spendAllowance takes one request from a rate limit's allowance, and returns a 429 problem if none is left. It tells
// the client what remains, in both forms of the RateLimit headers that are in use.
func (h *handlers) spendAllowance(c *call, policy, who string, rate config.Rate) error {
	limit := redis_rate.Limit(rate)
	if limit.IsZero() {
		return nil
	}
	result := h.limiter.Allow(c.ctx, policy+":"+who, limit)
	reset := seconds(result.ResetAfter)
	if result.Allowed == 0 {
		reset = seconds(result.RetryAfter)
	}
	c.Header("RateLimit-Policy", fmt.Sprintf("%q;q=%d;w=%d", policy, limit.Rate, seconds(limit.Period)))
	c.Header("RateLimit", fmt.Sprintf("%q;r=%d;t=%d", policy, result.Remaining, reset))
	c.Header("RateLimit-Limit", strconv.Itoa(limit.Rate))
	c.Header("RateLimit-Remaining", strconv.Itoa(result.Remaining))
	c.Header("RateLimit-Reset", strconv.Itoa(reset))
	if result.Allowed > 0 {
		return nil
	}
	c.Header("Retry-After", strconv.Itoa(reset))
	return &problem{Status: http.StatusTooManyRequests, Code: "rate_limited",
		Detail: fmt.Sprintf("over the %s limit of %d in %s; retry in %d s", policy, limit.Rate, wire.FormatDuration(limit.Period), reset)}
}

func seconds(d time.Duration) int { return max(1, int(math.Ceil(d.Seconds()))) }

// addressGroup counts an IPv6 /64 as one address, since one client has all of it.
func addressGroup(ip string) string {
	addr, err := netip.ParseAddr(ip)
	if err != nil || addr.Unmap().Is4() {
		return ip
	}
	return netip.PrefixFrom(addr, 64).Masked().String()
}
