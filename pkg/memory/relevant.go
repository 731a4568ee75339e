package memory

import (
	"cmp"
	"math"
	"slices"
)

// Relevant returns the standing entries, and then at most some that share words with a question, best first.
// Rare words count for more, and of two equal entries the later one wins.
func Relevant(entries []Entry, question string, terms func(string) []string, most int) (chosen []Entry) {
	asked := map[string][]int{} // the entries that hold each term
	for _, term := range terms(question) {
		asked[term] = nil
	}
	for i, entry := range entries {
		if entry.Standing {
			chosen = append(chosen, entry)
			continue
		}
		for _, term := range terms(entry.Category + " " + entry.Text) {
			if holders, wanted := asked[term]; wanted && (holders == nil || holders[len(holders)-1] != i) {
				asked[term] = append(holders, i)
			}
		}
	}
	scores := make([]int, len(entries)) // whole numbers, whose sums do not depend on their order
	var found []int
	for _, holders := range asked {
		for _, i := range holders {
			if scores[i] == 0 {
				found = append(found, i)
			}
			scores[i] += int(1000 * math.Log(1+float64(len(entries))/float64(len(holders))))
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Or(scores[b]-scores[a], b-a) })
	for _, i := range found[:min(len(found), most)] {
		if scores[i]*3 >= scores[found[0]] { // the others share a word by chance
			chosen = append(chosen, entries[i])
		}
	}
	return chosen
}
