package search

import "unicode/utf8"

// markSymbols finds the punctuation that belongs to a name, as in C++, C#, .NET, Node.js and AT&T,
// and makes it part of the word. The text ends with a separator.
func markSymbols(text []character) {
	for i := range text {
		if text[i].class != separator || text[i].folded == ' ' {
			continue
		}
		for j := range symbolLength(text, i) {
			text[i+j].class = symbol
		}
	}
}

// symbolLength returns how many characters from text[i] on are a name's symbol.
func symbolLength(text []character, i int) int {
	before := lettersBefore(text, i)
	var inName bool
	switch text[i].folded {
	case '+':
		if before > 0 && text[i+1].folded == '+' && !text[i+2].class.isLetter() {
			return 2
		}
		inName = before > 0 && !text[i+1].class.inWord() && text[i+1].folded != '+'
	case '#', '♯':
		inName = before == 1 && !text[i+1].class.isLetter()
	case '&':
		after := lettersAfter(text, i)
		inName = min(before, len(after)) > 0 && max(before, len(after)) <= 2
	case '.':
		after := lettersAfter(text, i)
		isDomain := before > len("asp") && text[i+1].class == lower // example.net
		inName = spells(after, "net") && !isDomain || spells(after, "js") && i > 0 && text[i-1].class.inWord()
	}
	if inName {
		return 1
	}
	return 0
}

func lettersBefore(text []character, i int) (count int) {
	for count < i && text[i-1-count].class.isLetter() {
		count++
	}
	return count
}

func lettersAfter(text []character, i int) []character {
	end := i + 1
	for text[end].class.isLetter() {
		end++
	}
	return text[i+1 : end]
}

func spells(letters []character, word string) bool {
	return len(letters) == len(word) && string(appendFolded(make([]byte, 0, 16), letters)) == word
}

// symbolStartsPart is startsPart beside a symbol. A lone letter keeps its symbol, so C++ is not C,
// while Notepad++ is also Notepad. A dot stays with what follows it.
func symbolStartsPart(word []character, i int) bool {
	switch here := word[i]; {
	case here.class != symbol:
		return word[i-1].folded != '.'
	case here.folded == '.' || here.folded == '&':
		return true
	}
	return lettersBefore(word, i) > 1
}

// appendSpelled spells symbols as a skill's name must, so that C++ is the same word as cpp, C# as csharp,
// .NET as dotnet and Node.js as nodejs. It leaves out separators.
func appendSpelled(text []byte, word []character) []byte {
	for i, c := range word {
		switch {
		case c.class == separator:
		case c.class != symbol:
			text = utf8.AppendRune(text, c.folded)
		case c.folded == '+' && (word[i-1].folded == '+' || i+1 < len(word) && word[i+1].folded == '+'):
			text = append(text, 'p')
		case c.folded == '+':
			text = append(text, "plus"...)
		case c.folded == '#' || c.folded == '♯':
			text = append(text, "sharp"...)
		case c.folded == '.' && word[i+1].folded == 'n' && lettersBefore(word, i) == 0:
			text = append(text, "dot"...)
		}
	}
	return text
}
