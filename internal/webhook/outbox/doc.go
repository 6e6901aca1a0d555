// Package outbox declares the types through which the timelines pass their changes to the webhooks. It is
// separate from both, so that the public timeline package need not export these types.
package outbox
