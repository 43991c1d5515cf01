package pattern

import "regexp/syntax"

// size estimates the instructions that a pattern expands to.
func size(re *syntax.Regexp) int {
	total := 1 + max(len(re.Rune)-24, 0)/16 // a class as small as \S counts as one
	if re.Op == syntax.OpLiteral {
		total = len(re.Rune)
	}
	for _, sub := range re.Sub {
		total += size(sub)
	}
	if re.Op == syntax.OpRepeat {
		total *= max(re.Min, re.Max, 1)
	}
	return total
}

// width bounds the instructions that are live at one byte of text. That is all
// of them, except that an anchored pattern has a single thread up to the end of
// its first repeat, which makes the usual ^[a-z]{1,255}$ cheap.
func width(re *syntax.Regexp) int {
	total := size(re)
	if re.Op != syntax.OpConcat || re.Sub[0].Op != syntax.OpBeginText {
		return total
	}
	for _, part := range re.Sub {
		if len(part.Sub) == 0 {
			total -= size(part)
			continue
		}
		if part.Op == syntax.OpRepeat && len(part.Sub[0].Sub) == 0 {
			total -= size(part)
		}
		break
	}
	return total + 3
}
