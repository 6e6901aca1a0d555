// Package webhook notifies an operator's own servers of tweets, notifications and rising items, following the
// Standard Webhooks specification. docs/webhooks.md is the manual.
//
// # The queue
//
// Each webhook has a backlog of messages in SQL (queue.go). The timelines' outbox, which is a consumer of
// their change log, adds to the backlogs in the same transaction that advances its position in the log
// (enqueue.go). So each change becomes a message exactly once, and a slow receiver never holds the log back.
// The outbox runs only while some webhook subscribes to its events.
//
// A stored message holds only ids. Its body is rendered as it is sent (render.go), so it never carries
// anything that has been erased or hidden since the event.
//
// Every transaction that changes a webhook's messages or bursts first locks the webhook's row (hook.go). No
// transaction is open during an HTTP request, and nothing depends on the state of a database session.
//
// # Delivery
//
// A worker leases a webhook for one round (round.go). It sends the messages that are due (send.go), and then
// deletes those that the receiver accepted. If the worker dies in between, the messages are sent again under
// the same ids when the lease ends. Each webhook has its own goroutine (workers.go) and connections, so one
// receiver does not delay another.
//
// # Bursts
//
// A burst is a period in which an item is listed as rising, in a category or in one of its scopes. When a
// webhook watches a category, every instance notes in Redis which of the category's scopes it has flushed
// counts to. The worker that holds the webhook's scanner lease, which is separate from the lease for
// delivery, queries the rising items of only those scopes (scanner.go).
//
// A burst is recorded in the transaction that queues its message (burst.go), so it is announced once,
// whichever worker finds it. Neither the record nor the message holds any text from a tweet (item.go), and
// every instance deletes those that have expired (expire.go).
package webhook
