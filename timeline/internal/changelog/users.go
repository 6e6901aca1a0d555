package changelog

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
)

// UserHash stands for a user id in eight bytes. It is stored in the log and in Redis.
type UserHash uint64

// HashUser returns 0 for "". The hash is cryptographic, so that nobody can choose an
// id that passes for another's.
func HashUser(user string) UserHash {
	if user == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(user))
	return UserHash(binary.LittleEndian.Uint64(sum[:]))
}

const hashBytes = 8

// UserSet is sorted hashes, packed. It is used as it comes from Redis, without decoding.
type UserSet []byte

// NewUserSet returns the set of users.
func NewUserSet(users []string) UserSet {
	hashes := make([]UserHash, len(users))
	for i, user := range users {
		hashes[i] = HashUser(user)
	}
	return setOf(hashes)
}

// With returns the set with more members.
func (s UserSet) With(members ...UserHash) UserSet {
	if len(members) == 0 {
		return s
	}
	return setOf(append(slices.Collect(s.all()), members...))
}

func setOf(hashes []UserHash) UserSet {
	slices.Sort(hashes)
	set := make(UserSet, 0, hashBytes*len(hashes))
	for _, hash := range slices.Compact(hashes) {
		set = binary.LittleEndian.AppendUint64(set, uint64(hash))
	}
	return set
}

// Len returns how many users the set holds.
func (s UserSet) Len() int { return len(s) / hashBytes }

func (s UserSet) at(i int) UserHash { return UserHash(binary.LittleEndian.Uint64(s[i*hashBytes:])) }

// Has reports whether a user is in the set.
func (s UserSet) Has(user UserHash) bool {
	low, high := 0, s.Len()
	for low < high {
		if middle := (low + high) / 2; s.at(middle) < user {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low < s.Len() && s.at(low) == user
}

// Keys yields the members as plain numbers.
func (s UserSet) Keys() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for i := 0; i < s.Len() && yield(uint64(s.at(i))); i++ {
		}
	}
}

func (s UserSet) all() iter.Seq[UserHash] {
	return func(yield func(UserHash) bool) {
		for i := 0; i < s.Len() && yield(s.at(i)); i++ {
		}
	}
}
