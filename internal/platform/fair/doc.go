// Package fair shares a limited capacity for costly work among callers.
//
// The API names the caller in a request's context with WithCaller. A Queue then gives each caller a lane of
// its own, so that one caller's costly requests wait behind each other, and do not delay everyone else's.
package fair
