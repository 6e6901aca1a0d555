// Package private tests the promise of privacy: no route shows a viewer anything that the viewer
// may not see, and no route leaves out anything that the viewer may see.
//
// Two instances share a database and a Redis. Seeded random changes are made through HTTP, one
// at a time and several at once, while Redis is flushed and rolled back and the clock moves.
// The status of every write, and the whole reply of every read, must equal what a plain model
// says. The model has no cache and no log, and shares no code with the product.
//
// A new route fails TestEveryRouteIsCovered until the model calls it. Add a write to the deck
// in deck_test.go, and a read to reads_test.go.
//
// This runs twenty seeds, and then the seventh alone:
//
//	go test ./test/private -seeds 20
//	go test ./test/private -seeds 20 -run 'TestPrivate/seed7$'
package private
