// Package eventjson reads and writes events as JSON, for POST /v1/events and for Kafka records.
//
// A body is one event, an array of events, or JSON Lines, and its first character tells which. The
// parser is written by hand because every event passes through it, and encoding/json would cost more
// than all the rest of ingest. It allocates nothing for an event, whose strings point into the body. It
// reads an event once, or twice if the event's category has scopes.
//
// The parser is stricter than encoding/json wherever that would change data silently. Names must match
// in case, and bad UTF-8 and half surrogate pairs are refused. It checks the types of values, and
// leaves their limits to package ingest.
//
// Any member of an object that is not one of ingest.Members is a field, by which the event may be
// scoped. A field that the event's category does not declare is skipped, but must be valid JSON.
package eventjson
