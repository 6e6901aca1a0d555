// Package cursor holds the tokens that clients are given: cursors, which go on
// down a list, and poll ids, which are places in the change log.
//
// A token is a letter for its sort, then base64 of a payload and its checksum. The
// checksum catches accidents. Forging one gains nothing: it only says where to
// start in a list that the caller may read anyway.
package cursor
