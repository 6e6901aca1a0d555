// Package webhook tells an operator's own servers of tweets, notifications and rising items, by the
// Standard Webhooks specification. docs/webhooks.md is the manual.
//
// # The queue
//
// Each webhook has a backlog of messages in SQL (queue.go). The timelines' outbox, a consumer of their
// change log, fills it in the transaction that moves its position (enqueue.go). So a change becomes a
// message exactly once, and no receiver holds the log back. A message holds ids, and is rendered only
// as it is sent (render.go), so that it never carries what has since been erased or hidden.
// The consumer runs only while a webhook takes its events.
//
// Every transaction that changes a webhook's messages or bursts first locks the webhook's row (hook.go).
// No transaction is open during a request, and nothing depends on a session.
//
// # Delivery
//
// A worker leases a webhook for one round (round.go). It sends the messages that are due (send.go), and then
// deletes those that were accepted. If it dies in between, they are sent again when the lease ends, under the
// same ids. Each webhook has a goroutine and connections of its own.
//
// # Bursts
//
// Instances note in Redis which scopes of a watched category they flush. The worker that holds a webhook's
// second lease asks for the rising items of those scopes alone (scanner.go). A burst is recorded in the
// transaction that queues its message (burst.go), so it is announced once, whoever finds it. Neither the record
// nor the message holds any text of a tweet (item.go), and every instance deletes both in time (expire.go).
package webhook
