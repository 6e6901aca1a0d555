// Package pause has the sleep that background loops use between their rounds, which ends early with a
// context.
package pause
