// Package pace tests the promises that are about time: how soon an event shows, how soon lost data is
// rebuilt, and what an idle server costs.
//
// The engines run in a testing/synctest bubble. Its clock stands still while they compute or wait for Redis
// or SQL, so the results do not depend on the speed of the machine.
package pace
