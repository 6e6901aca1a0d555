// Package pause is how a background loop waits between its rounds.
package pause
