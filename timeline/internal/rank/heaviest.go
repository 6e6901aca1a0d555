package rank

import "slices"

// heaviest returns the n heaviest entries in order, in the same array. It sorts only
// those, having found them by quickselect.
func heaviest(entries []entry, n int) []entry {
	for low, high := 0, len(entries); low < n && n < high; {
		middle, last, split := (low+high)/2, high-1, low
		entries[middle], entries[last] = entries[last], entries[middle]
		for i := low; i < last; i++ {
			if heaviestFirst(entries[i], entries[last]) < 0 {
				entries[i], entries[split] = entries[split], entries[i]
				split++
			}
		}
		if entries[split], entries[last] = entries[last], entries[split]; split < n {
			low = split + 1
		} else {
			high = split
		}
	}
	entries = first(entries, n)
	slices.SortFunc(entries, heaviestFirst)
	return entries
}

// heaviestFirst is a total order, so that the same tweets always give the same ranking.
func heaviestFirst(a, b entry) int {
	switch {
	case a.weight > b.weight:
		return -1
	case a.weight < b.weight:
		return 1
	}
	return int(b.node - a.node)
}
