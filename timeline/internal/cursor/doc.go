// Package cursor encodes and decodes the tokens that clients are given. A cursor says where the next
// page of a list starts. A poll id is a position in the change log.
//
// A token is one letter that names its type, followed by the base64 of a payload and its checksum.
// The checksum only catches accidents. Tokens are not signed, because forging one gains nothing: a
// token only says where to start in a list that the caller may read anyway.
package cursor
