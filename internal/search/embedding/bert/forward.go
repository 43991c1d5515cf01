package bert

import (
	"context"
	"math"
)

// Mean returns the mean of the last layer's states, without the first skipped ones. The caller passes
// more than skipped tokens and at most Config.Positions, each below Config.Vocabulary.
func (m *Model) Mean(ctx context.Context, tokens []int32, skipped int) ([]float32, error) {
	p := newPass(m.config, len(tokens))
	for i, token := range tokens {
		state := p.states.row(i)
		copy(state, m.words.row(int(token)))
		add(state, m.positions.row(i))
		add(state, m.segments.row(0))
		m.inputNorm.apply(state)
	}
	for i := range m.layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.attend(&m.layers[i])
		p.feedForward(&m.layers[i])
	}
	mean := make([]float32, m.config.Width)
	for i := skipped; i < len(tokens); i++ {
		add(mean, p.states.row(i))
	}
	scale(mean, 1/float32(len(tokens)-skipped))
	return mean, nil
}

// pass is the working memory for one text.
type pass struct {
	heads                                          int
	states, queries, keys, attended, update, inner matrix // a row for each token
	values, attention                              matrix // a column for each token, then zeros up to whole lanes
}

func newPass(config Config, tokens int) *pass {
	padded := (tokens + lanes - 1) / lanes * lanes
	return &pass{
		heads:     config.Heads,
		states:    newMatrix(tokens, config.Width),
		queries:   newMatrix(tokens, config.Width),
		keys:      newMatrix(tokens, config.Width),
		attended:  newMatrix(tokens, config.Width),
		update:    newMatrix(tokens, config.Width),
		inner:     newMatrix(tokens, config.InnerWidth),
		values:    newMatrix(config.Width, padded),
		attention: newMatrix(tokens, padded),
	}
}

func (p *pass) attend(l *layer) {
	tokens, size := p.states.rows, p.states.cols/p.heads
	l.query.apply(p.queries, p.states)
	l.key.apply(p.keys, p.states)
	scale(p.queries.data, float32(1/math.Sqrt(float64(size))))
	// Swapping the operands gives the values transposed, as the second product below needs them.
	multiply(p.values, l.value.weight, p.states)

	for start := 0; start < p.states.cols; start += size {
		multiply(p.attention, p.queries.view(0, start, tokens, size), p.keys.view(0, start, tokens, size))
		for i := range tokens {
			softmax(p.attention.row(i)[:tokens])
		}
		multiply(p.attended.view(0, start, tokens, size), p.attention, p.values.view(start, 0, size, p.values.cols))
	}
	// A token's attention sums to 1, so the values' bias can be added after the mixing.
	for i := range tokens {
		add(p.attended.row(i), l.value.bias)
	}
	l.attentionOutput.apply(p.update, p.attended)
	p.addAndNorm(l.attentionNorm)
}

func (p *pass) feedForward(l *layer) {
	l.expand.apply(p.inner, p.states)
	gelu(p.inner.data)
	l.contract.apply(p.update, p.inner)
	p.addAndNorm(l.outputNorm)
}

// addAndNorm is the residual connection, followed by layer normalization.
func (p *pass) addAndNorm(n norm) {
	add(p.states.data, p.update.data)
	for i := range p.states.rows {
		n.apply(p.states.row(i))
	}
}
