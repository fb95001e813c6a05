package sample

import (
	"math/rand/v2"
	"regexp/syntax"
	"unicode"
)

// spell returns a text for a pattern, of about this length if the pattern allows. Without
// a source of chance it takes the first of every choice. It ignores assertions, so check the result.
func spell(pattern string, length int, random *rand.Rand) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	s := speller{random: random, spare: length - shortestMatch(parsed)}
	s.write(parsed)
	// A pattern that is open at its end lets anything follow.
	for !s.closed && len(s.text) < length {
		s.text = append(s.text, 'a')
	}
	return string(s.text)
}

type speller struct {
	random *rand.Rand
	text   []rune
	// spare is how many characters the repeats may still add to the shortest match.
	spare  int
	closed bool
}

func (s *speller) pick(n int) int {
	if s.random == nil {
		return 0
	}
	return s.random.IntN(n)
}

func (s *speller) write(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		s.text = append(s.text, re.Rune...)
	case syntax.OpCharClass:
		s.writeOneOf(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.writeOneOf([]rune{'a', 'z'})
	case syntax.OpEndText, syntax.OpEndLine:
		s.closed = true
	case syntax.OpAlternate:
		branch := re.Sub[s.pick(len(re.Sub))]
		s.spare -= shortestMatch(branch) - shortestMatch(re)
		s.write(branch)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		s.repeat(re)
	default:
		for _, sub := range re.Sub {
			s.write(sub)
		}
	}
}

func (s *speller) repeat(re *syntax.Regexp) {
	const oddsOfStopping = 4
	fewest, limit := repeats(re)
	for range fewest {
		s.write(re.Sub[0])
	}
	cost := max(shortestMatch(re.Sub[0]), 1)
	for n := fewest; n != limit && s.spare >= cost && s.pick(oddsOfStopping) != 1; n++ {
		s.spare -= cost
		s.write(re.Sub[0])
	}
}

// writeOneOf takes ranges, as pairs of their ends. It prefers letters and digits to what cannot be read.
func (s *speller) writeOneOf(ranges []rune) {
	var plain, other []rune
	for i := 0; i < len(ranges); i += 2 {
		for r := max(ranges[i], ' '); r <= min(ranges[i+1], '~'); r++ {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				plain = append(plain, r)
			} else {
				other = append(other, r)
			}
		}
	}
	for _, runes := range [][]rune{append(plain, other...), ranges} {
		if len(runes) > 0 {
			s.text = append(s.text, runes[s.pick(len(runes))])
			return
		}
	}
}

// repeats returns a limit of -1 if there is none.
func repeats(re *syntax.Regexp) (fewest, limit int) {
	switch re.Op {
	case syntax.OpStar:
		return 0, -1
	case syntax.OpPlus:
		return 1, -1
	case syntax.OpQuest:
		return 0, 1
	default:
		return re.Min, re.Max
	}
}

func shortestMatch(re *syntax.Regexp) int {
	length := 0
	switch re.Op {
	case syntax.OpLiteral:
		length = len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		length = 1
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		fewest, _ := repeats(re)
		length = fewest * shortestMatch(re.Sub[0])
	case syntax.OpAlternate:
		length = shortestMatch(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			length = min(length, shortestMatch(sub))
		}
	default:
		for _, sub := range re.Sub {
			length += shortestMatch(sub)
		}
	}
	return length
}
