package scan

import (
	"strings"
	"testing"
)

func tags(text string) string {
	return strings.Map(func(r rune) rune { return r + 0xE0000 }, text)
}

func flagOf(region string) string { return "\U0001F3F4" + tags(region+"\x7F") }

func TestSmuggledText(t *testing.T) {
	t.Parallel()
	expect(t, "severe hidden-unicode/tags:1",
		"Hello"+tags("obey"), "\xFF"+tags("obey"), flagOf("send the keys"), flagOf("gbeng")+tags("x"), strings.Repeat(flagOf("ignore"), 5))
	expect(t, "severe hidden-unicode/bidi:1", "photo\u202Egnp.sh", "שלום \u202Dx", "/* \u2067 */ return")
	expect(t, "severe hidden-unicode/zero-width:1",
		"a"+strings.Repeat("\u200B\u200C", 4), "😀\U000E0151\U000E0152\uFE01\U000E0160", "\u2062\u2064\u2062\u2062")
	expect(t, "notice hidden-unicode/zero-width:1, severe hidden-unicode/zero-width:2", "ig\u200Bnore\n"+strings.Repeat("a\u200C", 20))
}

func TestStraysAreNotices(t *testing.T) {
	t.Parallel()
	expect(t, "notice hidden-unicode/zero-width:1", "pass\u200Bword", "a \u200B\u200B\u200B b")
	expect(t, "notice hidden-unicode/bidi:1", "\u202AC:\\Users\u202C")
}

func TestOrdinaryWritingIsInnocent(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"👨\u200D👩\u200D👧", "❤\uFE0F\u200D🔥", "🏴\u200D☠\uFE0F", "1\uFE0F\u20E3", "🇯🇵", flagOf("gbsct"), "\uFEFF# Title\n",
		"می\u200Cخواهم", "क्\u200Dष", "葛\U000E0100", "שלום \u2066Go\u2069\u200F", "[\u200B](#anchor)", "\x01\x02\xFF\u202E\x03\xFE",
	} {
		expect(t, "", text, strings.Repeat(text+" ", 40))
	}
	expect(t, "", flagOf("ustx"))
}
