package suggest

import "strings"

// maxListedLength is the most words, or characters, in a member of these lists.
const maxListedLength = 3

// A wordSet holds the keys of phrases.
type wordSet map[string]bool

func setOf(list string) wordSet {
	set := wordSet{}
	for text := range strings.FieldsSeq(list) {
		set[text], set[word{folded: text}.singular()] = true, true
	}
	return set
}

const (
	negationList    = "not no without except don 不 别 非 "
	alternativeList = "or 或 或者 还是 和 与 "
	fromList        = "from 从 由 "
	toList          = "to into 兑 兑换 换 换算 转 转换 折算 折合 等于 成 为 到 至 对 去 飞 飞往 翻译成 "
	howManyList     = "many much 多少 几 "
	modalList       = "能 可以 "
)

var (
	negations    = setOf(negationList)
	alternatives = setOf(alternativeList)
	// fromWords stand before a source. toWords stand before a target, and often after a source.
	fromWords, toWords = setOf(fromList), setOf(toList)
	howMany, modals    = setOf(howManyList), setOf(modalList)

	// grammarWords are never a value, and so show where one starts and ends.
	grammarWords = setOf(negationList + alternativeList + fromList + toList + howManyList + modalList + `
		a an the this that i me my we our you it is are was be do does can could will would s t and of for in on at by with about
		what how when where which please want need get show tell give find check now today tomorrow yesterday current
		的 了 吗 呢 吧 啊 我 你 是 在 有 请 请问 帮 给 把 将 想 要 会 查 查询 看 算 一下 知道 告诉 什么 怎么 怎么样 如何 钱
		现在 今天 今日 明天 昨天 当前 最新`)

	// commonWords are also codes: of countries, languages, currencies, switches.
	commonWords = setOf("a i all am an and any are as at be by can do for get go he hi if in is it me my no of off on or so the to top try up us we")
)

// These are words of parameters' names.
var (
	sourceNames   = setOf("from source src origin base departure")
	targetNames   = setOf("to target tgt dst dest destination quote arrival")
	freeTextNames = setOf("text query q keyword message content prompt question title subject body")
)

// These stand beside a number.
var (
	// comparisons make it a bound, and multipliers only part of the value.
	comparisons = setOf("than over under above below least most 于 超过 至少 最多 以上 以下")
	multipliers = setOf("k m bn hundred thousand million billion dozen 十 百 千 万 亿")
	// labels make it a time, a place or a name.
	labels = setOf(`at on in since until before after version number 第 january february march april may june july august
		september october november december jan feb mar apr jun jul aug sep oct nov dec`)
	// timeUnits has the English word for each unit. The yen is listed because it starts like a day of the month.
	timeUnits = map[string]string{
		"second": "second", "minute": "minute", "min": "minute", "hour": "hour", "day": "day", "week": "week", "month": "month",
		"year": "year", "am": "clock", "pm": "clock", "秒": "second", "分钟": "minute", "小时": "hour", "个小时": "hour", "天": "day",
		"周": "week", "个月": "month", "月": "month", "年": "year", "点": "clock", "号": "date", "日": "date", "日元": "", "日币": "",
	}
)
