// Package backend declares the parts of an instance that the server passes to the HTTP API. It is separate
// from package api, which is public, so that none of these types becomes a public name.
package backend
