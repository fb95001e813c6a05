package sample

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	// triesPerChoice is how many values are drawn, at most, to find a valid one that makes a given choice.
	triesPerChoice = 24
	triesForFirst  = 500
	randomValues   = 50
	mostChoices    = 5000
)

// A choice is one way to go at one place in the schema: a variant, a member, a bound, a size, or a property's presence.
type choice struct {
	place  string
	option int
}

// leaning says how the choices that are not forced are made.
type leaning int

const (
	least leaning = iota
	most
	// proven repeats what valid values have had, which gets past rules that are in no schema.
	proven
	random
)

// coverage is what the draws for one schema share.
type coverage struct {
	schema *Schema
	random *rand.Rand
	// goals has, for each choice met so far, the choices that lead to it and then itself.
	goals   [][]choice
	met     map[string]bool
	made    map[choice]bool
	scalars map[string][]any
	// provenOptions and provenScalars hold, by place, what the first valid value to reach it had.
	provenOptions map[string]int
	provenScalars map[string]any
}

// Cover returns JSON texts that valid accepts, shortest first: the least and the most that the
// schema allows, one for each choice in it, and some random ones. A seed always gives the same.
func (s *Schema) Cover(seed uint64, valid func(text string) bool) []string {
	c := &coverage{
		schema: s, random: rand.New(rand.NewPCG(seed, 0)),
		met: map[string]bool{}, made: map[choice]bool{}, scalars: map[string][]any{},
		provenOptions: map[string]int{}, provenScalars: map[string]any{},
	}
	var texts []string
	verdicts := map[string]bool{}
	try := func(lean leaning, forced []choice) {
		d := &draw{coverage: c, lean: lean, forced: forced, entered: map[string]int{}, drawn: map[string]any{}}
		value, ok := d.value(s.root, "")
		if !ok {
			return
		}
		text := encode(value)
		if _, judged := verdicts[text]; !judged {
			verdicts[text] = valid(text)
			if verdicts[text] {
				texts = append(texts, text)
			}
		}
		if verdicts[text] {
			d.prove()
		}
	}
	try(least, nil)
	try(most, nil)
	for n := 0; n < triesForFirst && len(texts) == 0; n++ {
		try(random, nil)
	}
	for i := 0; i < min(len(c.goals), mostChoices); i++ {
		goal := c.goals[i]
		for n := 0; n < triesPerChoice && !c.made[goal[len(goal)-1]]; n++ {
			try(min(leaning(n), random), goal)
		}
	}
	for range randomValues {
		try(random, nil)
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	return texts
}

// prove records that the draw's value was valid.
func (d *draw) prove() {
	for _, taken := range d.taken {
		d.made[taken] = true
		if _, known := d.provenOptions[taken.place]; !known {
			d.provenOptions[taken.place] = taken.option
		}
	}
	for place, value := range d.drawn {
		if d.provenScalars[place] == nil {
			d.provenScalars[place] = value
		}
	}
}

// choose returns one of n options, which go from the least to the most.
func (d *draw) choose(place string, n int) int {
	if !d.met[place] {
		d.met[place] = true
		for option := range n {
			d.goals = append(d.goals, append(slices.Clone(d.route), choice{place, option}))
		}
	}
	forced := slices.IndexFunc(d.forced, func(c choice) bool { return c.place == place })
	switch {
	case forced >= 0:
		return d.forced[forced].option % n
	case d.lean == random && (d.steps < ampleSteps || d.varying):
		return d.random.IntN(n)
	case d.lean == proven && d.steps < ampleSteps:
		return d.provenOptions[place] % n
	case d.lean == most && d.steps < ampleSteps:
		return n - 1
	}
	return 0
}

// either builds the chosen option, or else the least one that can be built.
func (d *draw) either(place string, n int, build func(option int) (any, bool)) (any, bool) {
	if n == 0 {
		return nil, false
	}
	chosen := d.choose(place, n)
	for i := -1; i < n; i++ {
		option := i
		switch i {
		case chosen:
			continue
		case -1:
			option = chosen
		}
		before := len(d.taken)
		d.route = append(d.route, choice{place, option})
		value, ok := build(option)
		d.route = d.route[:len(d.route)-1]
		if ok {
			d.taken = append(d.taken, choice{place, option})
			return value, true
		}
		d.taken = d.taken[:before]
	}
	return nil, false
}
