// Package bucket keeps counts in Redis, and reads them back with bounds on their error.
//
// A series is a category, such as "video", or one scope of a category, such as "video?country=DE". A
// bucket holds the leading items of one series for one minute or one hour. In Redis it is a sorted set
// of bounded size, whose scores are the counts, and a hash of metadata. docs/lua.md gives the layout,
// and the scripts that change it.
//
// # Error bounds
//
// A bucket is exact until it meets more items than it has room for. From then on it keeps four numbers
// that bound how wrong any count can be. Two of them concern retractions, which are negative counts,
// such as those of a deleted tweet.
//
//   - The floor is the most events of any one item that writers have not sent, because a writer sends
//     only its leading items.
//   - The trim is the highest score that the bucket has dropped in order to keep its size.
//   - The debt is the most retractions of any one item that writers have not sent.
//   - Owed is the most by which an item's retractions outnumbered its events when the bucket dropped
//     the item.
//
// An item that enters the bucket may have been dropped before, so its score starts at the trim, as in
// the Space-Saving algorithm. Its offset records how far that may make the score too high. Entry gives
// the bounds that follow from these numbers.
//
// # Marks
//
// A mark is a watermark: the position in one partition of the event log up to which the bucket has
// counted. One script changes the counts and the marks together. So a bucket always has the right
// counts for the marks that it carries, even when it comes from an old copy of Redis.
//
// # Notes
//
// A note records the distinct users and the most common spelling of one item. A bucket keeps its notes
// in its metadata (notes.go).
//
// # Writing and reading
//
// Store.Add applies flushes, each of which has the counts that one writer has summed since its last
// (write.go). Store.Union ranks the items of several buckets inside Redis, and is how a list is
// normally made (union.go). Merge makes the same list in the process, from whole copies of the buckets
// (merge.go).
package bucket
