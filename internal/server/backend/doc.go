// Package backend lists what the server hands to the HTTP API. It stands apart
// from package api so that none of it is public.
package backend
