package runtime

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Relevant returns up to n tools whose names, tags, descriptions and parameters
// best match the words of query, ranked by BM25. It knows no synonyms: a tool
// that shares no word with the query is left out. The tools keep their order,
// which is kinder to a provider's cache.
func (s *Toolset) Relevant(query string, n int) *Toolset {
	const saturation, lengthWeight = 1.2, 0.75 // BM25's usual k1 and b
	documents := make([][]string, len(s.active))
	var total float64
	for i, t := range s.active {
		documents[i] = t.words()
		total += float64(len(documents[i]))
	}
	count := float64(len(documents))
	holders := map[string]map[int]float64{}
	for _, word := range words(query) {
		holders[word] = map[int]float64{}
	}
	for i, document := range documents {
		for _, word := range document {
			if uses := holders[word]; uses != nil {
				uses[i]++
			}
		}
	}
	scores := map[int]float64{}
	for _, word := range slices.Sorted(maps.Keys(holders)) {
		rarity := math.Log(1 + (count-float64(len(holders[word]))+0.5)/(float64(len(holders[word]))+0.5))
		for i, uses := range holders[word] {
			length := float64(len(documents[i])) * count / total
			scores[i] += rarity * uses * (saturation + 1) / (uses + saturation*(1-lengthWeight+lengthWeight*length))
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	best := map[string]bool{}
	for _, i := range ranked[:min(max(n, 0), len(ranked))] {
		best[s.active[i].spec.Name] = true
	}
	return s.Filter(func(spec Spec) bool { return best[spec.Name] })
}

type vocabulary struct {
	once  sync.Once
	words []string
}

// words counts the name three times, since it says most about a tool.
func (d *definition) words() []string {
	d.vocabulary.once.Do(func() {
		var schema struct {
			Properties map[string]struct{ Description string }
		}
		// A hand-written schema of another shape only adds fewer words.
		_ = json.Unmarshal(d.spec.Parameters, &schema)
		texts := append([]string{strings.Repeat(d.spec.Name+" ", 3), d.spec.Description}, d.spec.Tags...)
		for name, property := range schema.Properties {
			texts = append(texts, name, property.Description)
		}
		d.vocabulary.words = words(strings.Join(texts, " "))
	})
	return d.vocabulary.words
}

var (
	// Scripts written without spaces are matched by the character.
	wordPattern = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\p{Lu}*[\p{Ll}\pM\pN]+|\p{Lu}+|[\p{Lo}\pM]+`)
	stopWords   = strings.Fields("a an and are by can do for from i in is it me my not of on or please s that the this to use what with you")
)

func words(text string) []string {
	var found []string
	for _, word := range wordPattern.FindAllString(text, -1) {
		word = strings.ToLower(word)
		if !slices.Contains(stopWords, word) {
			found = append(found, stem(word))
		}
	}
	return found
}

// stem lets "searches", "searching" and "search" meet.
func stem(word string) string {
	const shortestStem = 3
	for _, suffix := range []string{"s", "ing", "ed", "e", "y", "i"} {
		rest, found := strings.CutSuffix(word, suffix)
		doubleS := suffix == "s" && strings.HasSuffix(rest, "s") // as in "address", which is no plural
		if found && len(rest) >= shortestStem && !doubleS {
			word = rest
		}
	}
	return word
}
