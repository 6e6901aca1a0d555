// Package rig runs the real program under seeded traffic, and compares what it serves with a plain model.
//
// A Site is a set of instances that share one database. Its Traffic is a few clients. Each client writes only
// as its own users, and retries every write under one Idempotency-Key until it is acknowledged. So when the
// clients stop, the outcome of every write is known, and the model is just the list of the acknowledged
// writes.
//
// Some checks run all the time, even during a fault: a home page holds every tweet that was acknowledged
// before the page was requested, no count exceeds what was sent, and a repeated request gets its first
// answer. Traffic.Verify checks the rest once the clients have stopped: every timeline to its end with its
// likes, replies and edits, everyone's notifications, an event stream, and every count, both from Redis and
// with exact=true.
//
// Nothing in this package asserts how long something takes. It waits for states, and only logs the times.
package rig
