// Package outbox is what the timelines and the webhooks say to each other. It stands apart from both, so
// that the timeline library exports none of it.
package outbox
