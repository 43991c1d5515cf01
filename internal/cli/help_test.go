package cli

import (
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// kong wraps help with go/doc, which turns two quote marks into a curly one.
func TestNoHelpHasDoubledQuoteMarks(t *testing.T) {
	t.Parallel()
	parser, err := newParser(&Commands{}, nil)
	require.NoError(t, err)
	require.NoError(t, kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		if value, ok := node.(*kong.Value); ok {
			assert.NotRegexp(t, "''|``", value.Help, value.Name)
		}
		return next(nil)
	}))
}
