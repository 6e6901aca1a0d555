// Package claim lets a database prove that a resource, which is a Redis prefix or an archive, belongs to it.
//
// A fixed id would not prove that, because a copy of the database has the same id. So the resource holds a
// random token, which its owner replaces regularly. The owner stores each new token in SQL before it writes
// it to the resource, so every instance of the owner finds the resource's current token in its database. An
// unrelated database never has that token. A copy or a restored backup has it only until the owner next
// replaces it.
package claim
