package search

import "strings"

// stopWords carry grammar or courtesy and no subject. The fragments in the last
// English line are what an apostrophe leaves behind.
var stopWords = wordSet(`
	a an the this that these those some any each every all both such other own same
	i me my mine myself we us our ours ourselves you your yours yourself yourselves
	he him his himself she her hers herself it its itself they them their theirs themselves
	what which who whom whose when where why how there here
	am is are was were be been being have has had having do does did doing
	can could will would shall should may might must
	and or but nor if then than so as because while until also too very just only not no
	of at by for with about against between into through during before after
	to from in out on off over under up down above below again further once more most few
	please kindly thanks thank hi hello hey want need like let
	s t d m ll re ve don doesn didn isn aren wasn weren couldn wouldn shouldn haven hasn

	的 了 吗 呢 吧 啊 我 你 您 他 她 它 们 是 在 和 与 或 请 帮 把 这 那 个
	我们 你们 帮我 请帮 请问 我想 一下 一个 可以 什么 怎么 如何
	の は を が に で と
`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
