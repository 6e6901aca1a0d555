// Package check holds the limits on what callers send, and refuses what breaks
// them with an error that names the field.
package check
