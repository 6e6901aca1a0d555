package testserver

import (
	"testing"

	"github.com/redis/go-redis/v9"
)

func TestProxyLosesOnlyTheReply(t *testing.T) {
	ctx, server := t.Context(), StartRedis(t)
	proxy := StartProxy(t, server.Addr)
	client := redis.NewClient(&redis.Options{Addr: proxy.Addr, MaxRetries: -1, DialerRetries: 1, ReadTimeout: -1})
	defer client.Close()

	sprung := proxy.CutAfter(Containing("first"), Containing("second"))
	Must(t, client.Incr(ctx, "second").Err())
	Must(t, client.Incr(ctx, "first").Err())
	if client.Incr(ctx, "second").Err() == nil {
		t.Fatal("the reply came")
	}
	<-sprung
	if n := server.Client().Get(ctx, "second").Val(); n != "2" {
		t.Errorf("the server counted %s, want 2", n)
	}
	if client.Ping(ctx).Err() == nil {
		t.Error("the line is not cut")
	}
	proxy.Resume()
	Must(t, client.Incr(ctx, "second").Err())
}
