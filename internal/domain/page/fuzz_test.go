package page

import (
	"encoding/base64"
	"testing"

	"github.com/stretchr/testify/require"

	"skillshub/api"
)

func FuzzCursor(f *testing.F) {
	f.Add(base64.RawURLEncoding.EncodeToString([]byte("skills:a/b")), 2)
	f.Add(base64.RawURLEncoding.EncodeToString([]byte("tokens:\x00")), 0)
	f.Fuzz(func(t *testing.T, cursor string, limit int) {
		window, err := Request{Limit: &limit, Cursor: cursor}.Open("skills")
		if err != nil {
			require.Equal(t, api.CodeMalformed, api.CodeOf(err))
			return
		}
		require.True(t, window.Limit >= 1 && window.Limit <= maxLimit)
		require.Regexp(t, `^[!-~]*$`, window.After, "the key goes into a query")
		if cursor != "" {
			_, err = Request{Cursor: cursor}.Open("tokens")
			require.Error(t, err, "a cursor fits one list")
		}
	})
}
