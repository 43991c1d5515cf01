package scan

import "bytes"

// A lexer splits text into the words and operators of command lines. It is
// looser than any shell, as the commands appear in Markdown, strings and
// scripts of every kind: quotes do not hide operators.
type lexer struct {
	text []byte
	at   int

	kind  token
	start int
	// word is in lower case, without the quotes and escapes that a shell would
	// take out. It is cut at maxWord, and valid until the next call.
	word []byte
	// quoted reports whether the token follows an odd number of quotes.
	quoted bool
}

type token int

const (
	tokenWord token = iota
	tokenPipe
	tokenOpen // ( $( <(
	tokenClose
	tokenBacktick
	tokenThen // ; && ||
	tokenNewline
)

const maxWord = 512

func (l *lexer) next() bool {
	l.word = l.word[:0]
	for l.at < len(l.text) {
		c := l.text[l.at]
		if len(l.word) == 0 {
			l.start = l.at
		}
		if isName(c) {
			l.take(c)
			continue
		}
		if n := l.continuation(); n > 0 {
			l.at += n
			continue
		}
		kind, size := l.operator()
		switch {
		case len(l.word) > 0 && (size > 0 || c <= ' ' || c == ',' || c == '>'):
			l.kind = tokenWord
			return true
		case size > 0:
			l.kind, l.at = kind, l.at+size
			return true
		case c == '"' || c == '\'':
			l.quoted = !l.quoted
			l.at++
		case c == '>':
			l.take(c)
			l.kind = tokenWord
			return true
		case c <= ' ' || c == ',' || c == '\\' || c == '^' || c >= 0x80 && len(l.word) == 0:
			l.at++
		default:
			l.take(c)
		}
	}
	l.kind = tokenWord
	return len(l.word) > 0
}

func (l *lexer) take(c byte) {
	if len(l.word) < maxWord {
		l.word = append(l.word, lower(c))
	}
	l.at++
}

// continuation returns the length of the escaped line break here, if there is
// one: \ in sh, ^ in cmd, and in PowerShell a backtick after a space.
func (l *lexer) continuation() int {
	c, rest := l.text[l.at], l.text[l.at+1:]
	switch {
	case c != '\\' && c != '^' && (c != '`' || l.at == 0 || l.text[l.at-1] != ' '):
		return 0
	case bytes.HasPrefix(rest, []byte("\n")):
		return 2
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return 3
	}
	return 0
}

// operator returns the operator here and its length, which is 0 if there is none.
func (l *lexer) operator() (token, int) {
	c, next := l.text[l.at], byte(0)
	if l.at+1 < len(l.text) {
		next = l.text[l.at+1]
	}
	switch {
	case c == '\n':
		return tokenNewline, 1
	case c == '\\' && next == 'n': // a line break in JSON or a string
		return tokenNewline, 2
	case (c == '&' || c == '|') && next == c:
		return tokenThen, 2
	case c == ';':
		return tokenThen, 1
	case c == '|' && next == '&':
		return tokenPipe, 2
	case c == '|':
		return tokenPipe, 1
	case (c == '$' || c == '<') && next == '(':
		return tokenOpen, 2
	case c == '(':
		return tokenOpen, 1
	case c == ')':
		return tokenClose, 1
	case c == '`':
		return tokenBacktick, 1
	}
	return tokenWord, 0
}
