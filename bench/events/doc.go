// Package events measures the way in for events: reading their JSON, and passing them through Kafka.
package events
