// Package span merges lists of tweet ids that are sorted newest first.
//
// A source of a feed returns only the top of its list, so a Span also has a floor: the id above which
// the span is known to be complete. Merging spans keeps only the ids above the highest floor. For
// example, merging [9 7] with the floor 6 and [8 3] with the floor 0 gives [9 8 7] with the floor 6.
// The 3 must wait, because the first source may still have a 5.
package span
