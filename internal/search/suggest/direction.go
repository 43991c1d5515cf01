package suggest

import "slices"

// A direction tells apart two parameters that take the same values, such as from and to.
type direction uint8

const (
	noDirection direction = iota
	source
	target
)

// directionOf reads it from the words around a value. values holds the place of each value in the sentence.
func (w words) directionOf(at span, values []span) direction {
	valueEnds := func(i int) bool { return slices.ContainsFunc(values, func(v span) bool { return v.end == i }) }
	valueStarts := func(i int) bool { return slices.ContainsFunc(values, func(v span) bool { return v.start == i }) }
	lead := at.start - w.lengthBefore(at.start, howMany)
	next := at.end + w.lengthAt(at.end, modals)
	afterNumber := at.start > 0 && w[at.start-1].isNumber()

	var isSource bool
	switch {
	case w.lengthBefore(at.start, fromWords) > 0:
		return source
	case w.lengthBefore(lead, toWords) > 0, w.at(at.start-1) == "in" && valueEnds(at.start-1):
		return target
	case lead < at.start: // "how many yen to the dollar" asks for yen
	case w.at(next) == "to" || w.at(next) == "in": // both have many other uses
		isSource = valueStarts(next+1) || afterNumber && w.at(next) == "to"
	default:
		isSource = w.lengthAt(next, toWords) > 0
	}
	if isSource {
		return source
	}
	return noDirection
}
