package pattern

import "time"

const (
	baseTime    = 20 * time.Millisecond
	timePerByte = time.Microsecond
)

// Budget limits the total time that the texts of one document spend in backtracking. Each text adds time in proportion
// to its length, so that many ordinary texts pass, and many slow ones are stopped as soon as one very slow one is.
type Budget struct {
	// Bytes is the document's length. No more than this earns time, however many patterns read the same text.
	Bytes int
	spent time.Duration
}

// Match is p.Match, and also gives up once the budget is spent.
func (b *Budget) Match(p *Pattern, text string) (bool, error) {
	if !p.Backtracks() {
		return p.Match(text)
	}
	result := bestOfTwo(time.Millisecond, func() attempt { return p.try(text) })
	earning := min(b.Bytes, len(text)+len(`"",`))
	b.Bytes -= earning
	if b.spent += result.took - time.Duration(earning)*timePerByte; b.spent > baseTime {
		return false, &TooSlowError{p.Source}
	}
	return result.matched, result.err
}
