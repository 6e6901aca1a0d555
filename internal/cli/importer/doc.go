// Package importer loads files of users, groups, relations, tweets, likes, lists or events into a running
// server.
//
// # Passes
//
// A file is read more than once, in constant memory:
//
//   - The prescan (prescan.go) reads every file to its end before anything is sent. It settles what is true
//     of a file as a whole: which column holds which field (binding.go), the order of day and month in its
//     dates, and that the file is not cut short. If anything is ambiguous, the import stops there with an
//     error that names the flag that would settle it.
//   - The next pass (pass.go) converts each row into a line of the API's bulk format (convert.go), and sends
//     the lines in batches (sender.go).
//   - A last pass sends the retweets, replies and quotes, each after the tweets that it refers to
//     (threads.go).
//
// A pipe can be read only once, so it has no prescan, and its rows are sent as they arrive.
//
// # Repeating an import
//
// Sending a row a second time stores nothing, because the server can recognize every row:
//
//   - A user, group, relation, like or bookmark is identified by the ids in it.
//   - A tweet is identified by its id. One without an id gets a key that is made of its content and of the
//     number of identical rows before it.
//   - An event is identified by its row number and a digest of its file. The server keeps a cursor for each
//     digest, and moves it in the commit that counts the rows.
//
// # Subpackages
//
// Package rowfile turns bytes into rows, package formats turns other products' records into Trendline's
// fields, and package dates turns text into times. The server decides what a valid tweet or event is; the
// importer refuses only what it cannot read with certainty.
package importer
