// Package events measures how fast events get in: the parsing of their JSON, and their passage through
// Kafka.
package events
