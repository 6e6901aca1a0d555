// Package check holds the limits on what callers send, and refuses input that breaks them with an
// error that names the field. It also holds the refusals that reads and writes share, so that a
// hidden tweet and a missing one are refused in the same words.
package check
