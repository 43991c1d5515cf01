package search

import "strings"

// stopWords carry grammar or courtesy and no subject. The fragments in the last
// English line are what an apostrophe leaves behind.
//
//nolint:gosec // "pW" in the name is no password
const stopWords = `
	a an the this that these those some any each every all both such other own same
	i me my mine myself we us our ours ourselves you your yours yourself yourselves
	he him his himself she her hers herself it its itself they them their theirs themselves
	what which who whom whose when where why how there here
	am is are was were be been being have has had having do does did doing
	can could will would shall should may might must
	or but nor if than so as because while until too very just only
	of at by for with about against between into through during
	to from again further once more most few
	please kindly thanks thank hi hello hey want need like let
	s t d m ll re ve don doesn didn isn aren wasn weren couldn wouldn shouldn haven hasn

	的 了 吗 呢 吧 啊 我 你 您 他 她 它 们 是 在 和 与 或 请 帮 把 这 那 个
	我们 你们 帮我 请帮 请问 我想 一下 一个 可以 什么 怎么 如何
	の は を が に で と
`

// particles are too common to index, yet may be the only difference between "turn on"
// and "turn off". They count only in keywords and negative intents.
const particles = `on off in out up down over under above below before after not no`

// connectives join the parts of a request.
const connectives = `and then also afterwards additionally lastly finally 然后 并且 另外 以及 接着 顺便 还要`

// functionWords maps each word that is not indexed to the term that replaces it.
var functionWords = func() map[string]term {
	terms := map[string]term{}
	for word := range strings.FieldsSeq(stopWords) {
		terms[word] = noTerm
	}
	for word := range strings.FieldsSeq(particles) {
		terms[word] = termOf([]byte(word)) | particleBit
	}
	for word := range strings.FieldsSeq(connectives) {
		terms[word] = clauseBreak
	}
	return terms
}()

// genericWords appear in requests on any subject, so they get less weight. IDF cannot
// show that in a small catalog, where they are as rare as any other word.
var genericWords = func() map[term]bool {
	terms := map[term]bool{}
	for word := range strings.FieldsSeq(`
		find get give go know look make provide see show take tell try use help assist ask
		come keep put say think wish wonder interested able possible sure
		good best great new specific particular certain various different several many much
		really well now one way thing something anything someone kind lot
		information detail include including regarding related based available`) {
		terms[termOf([]byte(stem(word)))] = true
	}
	return terms
}()
