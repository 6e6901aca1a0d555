// Package printable makes users' text safe to show in a terminal.
package printable
