package story

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trendline/trendline/internal/hashtag"
	"github.com/trendline/trendline/internal/phrase"
)

const (
	// keptShare is the share of a phrase's writers who must have written a longer run of words, for the
	// run to take the phrase's place.
	keptShare = 1.0 / 3
	// A run stops growing at longRun bytes. A title below shortTitle bytes gets the story's next term too.
	longRun    = 64
	shortTitle = 24
	// titleTerms is how many of a story's first terms may be in its title.
	titleTerms = 3
)

// titlePart is some words of a title, and how far into a tweet they usually come.
type titlePart struct {
	text     string
	position int
}

// title names a story by its first terms, as people wrote them and in that order.
func (w *wording) title(terms []storyTerm) string {
	var parts []titlePart
	var written string
	used := map[string]bool{}
	worded := slices.DeleteFunc(slices.Clone(terms), storyTerm.isLink)
	for _, t := range worded[:min(len(worded), titleTerms)] {
		if len(written) >= shortTitle || strings.Contains(squeeze(written), squeeze(t.key)) {
			continue
		}
		part := titlePart{position: 1 << 20} // A hashtag comes last.
		if t.words == 0 {
			part.text = tagSpelling(t)
		} else if uses := w.trim(w.longestRun(t), used); len(uses) > 0 {
			part = phrasePart(uses, used)
		}
		if part.text != "" {
			parts, written = append(parts, part), written+part.text
		}
	}
	slices.SortStableFunc(parts, func(a, b titlePart) int { return cmp.Compare(a.position, b.position) })
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.text
	}
	return cmp.Or(strings.Join(texts, ", "), terms[0].key)
}

func (t storyTerm) isLink() bool { return t.words == 0 && !strings.HasPrefix(t.key, "#") }

var signs = strings.NewReplacer(" ", "", "#", "", "-", "")

// squeeze gives "#HeroesAct" and "Heroes Act" one form.
func squeeze(words string) string { return signs.Replace(hashtag.Fold(words)) }

func tagSpelling(t storyTerm) string {
	var spellings []string
	for _, d := range t.docs {
		for _, tag := range hashtag.Extract(d.Text) {
			if "#"+tag.Key == t.key {
				spellings = append(spellings, "#"+tag.Spelling)
			}
		}
	}
	return commonest(spellings)
}

// phrasePart makes a part of a title from the occurrences of one run of words, and adds those words to
// used.
func phrasePart(uses []occurrence, used map[string]bool) titlePart {
	spellings, positions := make([]string, len(uses)), make([]int, len(uses))
	for i, u := range uses {
		spellings[i], positions[i] = strings.Join(strings.Fields(u.written()), " "), u.From
	}
	for i := uses[0].From; i < uses[0].To; i++ {
		used[uses[0].word(i)] = true
	}
	slices.Sort(positions)
	return titlePart{commonest(spellings), positions[len(positions)/2]}
}

func commonest(spellings []string) (best string) {
	counts := map[string]int{}
	for _, s := range spellings {
		if counts[s]++; counts[s] > counts[best] {
			best = s
		}
	}
	return best
}

// longestRun returns the occurrences of the longest run of words around a phrase that many of the
// phrase's writers share.
func (w *wording) longestRun(t storyTerm) (uses []occurrence) {
	for _, d := range t.docs {
		uses = append(uses, occurrence{d, d.place(t.key)})
	}
	least := max(w.minUsers, int(keptShare*float64(authors(t.docs))))
	for {
		longer := extend(uses, least)
		if longer == nil || len(longer[0].key()) > longRun {
			return uses
		}
		uses = longer
	}
}

// trim shortens some occurrences of one run of words. From both ends it takes the fillers (see
// isFiller) and the words that the title has used already. It returns nil if nothing is left.
func (w *wording) trim(uses []occurrence, used map[string]bool) []occurrence {
	first, kept := uses[0], uses[0].Range
	needless := func(i int) bool { return used[first.word(i)] || w.isFiller(first.word(i)) }
	for kept.From < kept.To && needless(kept.From) {
		kept.From++
	}
	for kept.From < kept.To && needless(kept.To-1) {
		kept.To--
	}
	if kept.From == kept.To {
		return nil
	}
	uses = slices.DeleteFunc(uses, func(u occurrence) bool { return u.To-u.From != first.To-first.From }) // One key can be cut into words in two ways.
	for i, u := range uses {
		uses[i].Range = phrase.Range{From: u.From + kept.From - first.From, To: u.To + kept.To - first.To}
	}
	return uses
}

// extend finds the run, one word longer on either side, that the most people wrote, and returns its
// occurrences. It returns nil if fewer than least people wrote it.
func extend(uses []occurrence, least int) (best []occurrence) {
	longer := map[string][]occurrence{}
	for _, u := range uses {
		if words := u.text.Words; u.To < len(words) && !words[u.To].Opens {
			right := occurrence{u.doc, phrase.Range{From: u.From, To: u.To + 1}}
			longer[right.key()] = append(longer[right.key()], right)
		}
		if !u.text.Words[u.From].Opens {
			left := occurrence{u.doc, phrase.Range{From: u.From - 1, To: u.To}}
			longer[left.key()] = append(longer[left.key()], left)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(longer)) {
		docs := make([]*doc, len(longer[key]))
		for i, u := range longer[key] {
			docs[i] = u.doc
		}
		if n := authors(docs); n >= least {
			best, least = longer[key], n+1
		}
	}
	return best
}
