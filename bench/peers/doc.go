// Package peers measures Trendline's parts against other projects' libraries.
// It is a module of its own, so that they are no dependency of Trendline's.
package peers
