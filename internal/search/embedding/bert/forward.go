package bert

import (
	"context"
	"math"
)

// Mean returns the mean of the last layer's states, without the first skipped ones. The caller passes
// more than skipped tokens and at most Config.Positions, each below Config.Vocabulary.
func (m *Model) Mean(ctx context.Context, tokens []int32, skipped int) ([]float32, error) {
	p, _ := m.passes.Get().(*pass)
	if p == nil || p.states.rows < len(tokens) {
		p = newPass(m, roundUp(len(tokens), lanes))
	}
	defer m.passes.Put(p)
	p.tokens = len(tokens)
	for i, token := range tokens {
		copy(p.states.row(i), m.words.row(int(token)))
		add(p.states.row(i), m.segments.row(0))
	}
	p.addAndNorm(m.positions, m.inputNorm)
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

// pass is the working memory for one text at a time. Past the text's tokens it holds leftovers,
// which kernels compute with but which never reach a token's state.
type pass struct {
	model  *Model
	tokens int

	states, queries, keys, values, attended, update, inner matrix // a row for each token
	keyColumns, attention                                  matrix // a column for each token
	input                                                  quantized
	sums                                                   []int32
}

func newPass(m *Model, rows int) *pass {
	width, widest := m.config.Width, roundUp(max(m.config.Width, m.config.InnerWidth), widestRun)
	return &pass{
		model:      m,
		states:     newMatrix(rows, width),
		queries:    newMatrix(rows, width),
		keys:       newMatrix(rows, width),
		values:     newMatrix(rows, width),
		attended:   newMatrix(rows, width),
		update:     newMatrix(rows, width),
		inner:      newMatrix(rows, m.config.InnerWidth),
		keyColumns: newMatrix(width/m.config.Heads, rows),
		attention:  newMatrix(rows, rows),
		input:      quantized{bytes: make([]uint8, rows*widest), lows: make([]float32, rows), steps: make([]float32, rows)},
		sums:       make([]int32, rows*widest),
	}
}

func (p *pass) attend(l *layer) {
	p.quantize(p.states)
	p.apply(&l.query, p.queries)
	p.apply(&l.key, p.keys)
	p.apply(&l.value, p.values)
	for start := 0; start < p.states.cols; start += p.keyColumns.rows {
		p.attendWithHead(start)
	}
	p.quantize(p.attended)
	p.apply(&l.attentionOutput, p.update)
	p.addAndNorm(p.update, l.attentionNorm)
}

// attendWithHead fills the columns of attended that belong to one head.
func (p *pass) attendWithHead(start int) {
	floats, size := &p.model.floats, p.keyColumns.rows
	rows, cols := roundUp(p.tokens, tileRows), roundUp(p.tokens, lanes)
	attention, factor := p.attention.view(0, 0, rows, cols), float32(1/math.Sqrt(float64(size)))
	transpose(p.keyColumns, p.keys.view(0, start, p.tokens, size))
	floats.multiply(attention, p.queries.view(0, start, rows, size), p.keyColumns)
	for i := range p.tokens {
		scores := attention.row(i)
		for j := p.tokens; j < cols; j++ {
			scores[j] = -math.MaxFloat32
		}
		_, top := floats.bounds(scores)
		floats.softmax(scores, top, factor)
	}
	floats.multiply(p.attended.view(0, start, rows, size), attention, p.values.view(0, start, p.tokens, size))
}

func (p *pass) feedForward(l *layer) {
	p.quantize(p.states)
	p.apply(&l.expand, p.inner)
	p.model.floats.gelu(p.inner.data[:p.tokens*p.inner.cols])
	p.quantize(p.inner)
	p.apply(&l.contract, p.update)
	p.addAndNorm(p.update, l.outputNorm)
}

// quantize makes m the input of the calls of apply that follow.
func (p *pass) quantize(m matrix) {
	p.input.set(&p.model.floats, m.view(0, 0, p.tokens, m.cols))
}

func (p *pass) apply(l *linear, out matrix) {
	l.multiply(p.model.integers, p.sums, &p.input)
	for i := range p.tokens {
		p.model.floats.fromSums(out.row(i), p.sums[i*len(l.totals):], l.totals, l.scales, l.bias, p.input.lows[i], p.input.steps[i])
	}
}

// addAndNorm is the residual connection, followed by layer normalization.
func (p *pass) addAndNorm(update matrix, n norm) {
	for i := range p.tokens {
		p.model.floats.addAndNorm(p.states.row(i), update.row(i), n.gain, n.bias, p.model.config.Epsilon)
	}
}
