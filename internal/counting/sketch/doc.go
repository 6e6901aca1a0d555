// Package sketch finds the leading items of a stream in fixed memory, so that only their counts need be
// sent to Redis. It also bounds the counts that are not sent.
//
// A Summary tracks a fixed number of items, and counts each one exactly for as long as it is tracked.
// The events of any other item go into a count-min sketch. Once the sketch's estimate for such an item
// exceeds the total of the smallest tracked item, the two change places. A Delta is what the summary
// has counted since its last delta was sent.
//
// # The floor
//
// Events that only reach the sketch are held back: they are in no delta. The floor is the largest
// estimate that any item has had while it was not tracked. A count-min sketch never underestimates, so
// no item has had more than the floor held back. This holds always, and not only with some probability,
// because colliding hashes can only raise the floor. Narrow makes a summary track fewer items, which
// gives shorter deltas and a higher floor.
//
// # Memory
//
// A summary has no sketch until it first meets more items than it can track. It then borrows a large
// sketch from a Pool. If the pool has none left, the summary gets a small one, whose estimates and
// floor are higher.
//
// # Retractions
//
// A retraction is a negative count. It never enters the sketch, and goes into the next delta whether or
// not its item is tracked. A delta has room for only so many retractions of untracked items, and its
// debt is the largest that it had to leave out.
package sketch
