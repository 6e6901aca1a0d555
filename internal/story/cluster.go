package story

import (
	"cmp"
	"math"
	"slices"
)

const (
	// joinCosine is how close to a cluster's centroid a tweet must be to join it.
	joinCosine = 0.25
	// mergeCosine is how close the centroids of two clusters must be for them to be one.
	mergeCosine = 0.25
	// minLinkage is the least mean cosine between the tweets of one cluster and those of another, for
	// the two to merge. mergeCosine alone is not enough, because the centroids of large, loose clusters
	// are all alike.
	minLinkage = 0.03
	// minCohesion is the least mean cosine between the tweets of a cluster.
	minCohesion = 0.04
)

const (
	// refinements is how often a new cluster's centroid is moved to that of its tweets.
	refinements = 3
	// maxClusters is how many seeds are tried, strongest first, which bounds the work.
	maxClusters = 200
)

// cluster is some tweets, and the sum of their vectors.
type cluster struct {
	docs     []*doc
	centroid []float64 // by the index of a term
	length   float64
}

func (c *corpus) clusterOf(docs []*doc) *cluster {
	k := &cluster{docs: docs, centroid: make([]float64, len(c.terms))}
	for _, d := range docs {
		for _, f := range d.features {
			k.centroid[f.index] += f.value
		}
	}
	k.length = math.Sqrt(dot(k.centroid, k.centroid))
	return k
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// cosine is how close a tweet is to the centroid.
func (k *cluster) cosine(d *doc) (sum float64) {
	for _, f := range d.features {
		sum += f.value * k.centroid[f.index]
	}
	return sum / k.length
}

// cohesion is the mean cosine between two of its tweets.
func (k *cluster) cohesion() float64 {
	pairs := k.length * k.length
	for _, d := range k.docs {
		for _, f := range d.features {
			pairs -= f.value * f.value // A tweet with itself.
		}
	}
	n := float64(len(k.docs))
	return pairs / (n * (n - 1))
}

// clusters groups the tweets. A tweet is in one cluster at most.
func (c *corpus) clusters() (found []*cluster) {
	taken := map[*doc]bool{}
	free := slices.DeleteFunc(slices.Clone(c.docs), func(d *doc) bool {
		return !slices.ContainsFunc(d.features, func(f feature) bool { return f.rising })
	})
	tries := 0
	for _, seed := range c.seeds() {
		docs := slices.DeleteFunc(slices.Clone(seed.docs), func(d *doc) bool { return taken[d] })
		if len(docs) < c.minUsers {
			continue
		}
		if tries++; tries > maxClusters {
			break
		}
		k := c.grow(docs, free)
		if k == nil {
			continue
		}
		for _, d := range k.docs {
			taken[d] = true
		}
		free, found = slices.DeleteFunc(free, func(d *doc) bool { return taken[d] }), c.merge(found, k)
	}
	return found
}

// seeds returns the rising terms, from which clusters are started, strongest first. A term's strength
// is the cohesion of its tweets, times their number less one: roughly, how many of the others each
// tweet is like. That puts the name in a story before a common word, whose tweets are many but have
// little in common.
func (c *corpus) seeds() []*term {
	seeds, strength := slices.DeleteFunc(slices.Clone(c.terms), func(t *term) bool { return !t.rising }), make([]float64, len(c.terms))
	for _, t := range seeds {
		strength[t.index] = c.clusterOf(t.docs).cohesion() * float64(len(t.docs)-1)
	}
	return slices.SortedStableFunc(slices.Values(seeds), func(a, b *term) int { return cmp.Compare(strength[b.index], strength[a.index]) })
}

// grow starts a cluster from docs, and refines it by taking the free tweets that are near its centroid.
// It returns nil if the cluster ends up too small or too loose.
func (c *corpus) grow(docs, free []*doc) *cluster {
	k := c.clusterOf(docs)
	for range refinements {
		var near []*doc
		for _, d := range free {
			if k.cosine(d) >= joinCosine {
				near = append(near, d)
			}
		}
		if len(near) < max(c.minUsers, 2) {
			return nil
		}
		k = c.clusterOf(near)
	}
	if k.cohesion() < minCohesion {
		return nil
	}
	return k
}

// merge adds a cluster to those found, as a part of the nearest if that is near enough.
func (c *corpus) merge(found []*cluster, k *cluster) []*cluster {
	nearest, best := -1, mergeCosine
	for i, other := range found {
		product := dot(k.centroid, other.centroid)
		if cosine := product / (k.length * other.length); cosine >= best && product >= minLinkage*float64(len(k.docs)*len(other.docs)) {
			nearest, best = i, cosine
		}
	}
	if nearest < 0 {
		return append(found, k)
	}
	merged := c.clusterOf(slices.Concat(found[nearest].docs, k.docs))
	return c.merge(slices.Delete(found, nearest, nearest+1), merged)
}
