package search

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func termsOf(text string) []term {
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)
	var terms []term
	for _, t := range a.tokenize(text) {
		if t.searchable() {
			terms = append(terms, t.term)
		}
	}
	return distinct(terms)
}

func TestTextsWithTheSameTerms(t *testing.T) {
	t.Parallel()
	for text, plain := range map[string]string{
		"send_daily-report.pdf":  "send daily report pdf",
		"getHTTPStatus":          "get http status gethttpstatus",
		"listURLs":               "list urls listurls",
		"YouTube":                "you tube youtube",
		"base64":                 "base 64 BASE64",
		"Converting currencies":  "convert currency",
		"What’s the user's name": "user name",
		"ＵＳＤ　ﬁle":                "usd file",
		"re\u0301sume\u0301":     "resume",
		"\ufeffex\u00adchange":   "exchange",
		"bad\xff\x00bytes":       "bad bytes",
		"USD汇率":                  "usd 汇率",
		"汇率表":                    "汇率 率表",
		"ﾃｽﾄ":                    "テスト",
	} {
		assert.NotEmpty(t, termsOf(text), text)
		assert.Equal(t, termsOf(plain), termsOf(text), text)
	}
}

func TestPairsDoNotCrossPunctuation(t *testing.T) {
	t.Parallel()
	assert.Len(t, termsOf("汇率"), 3)
	assert.Len(t, termsOf("汇，率"), 2)
}

func TestOnlyNumbersAreMarkedAsNumbers(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{"2024": true, "２": true, strings.Repeat("9", 40): true, "year": false, "年": false} {
		assert.Equal(t, want, termsOf(text)[0].isNumber(), text)
	}
}
