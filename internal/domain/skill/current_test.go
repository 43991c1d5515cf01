package skill

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// play applies steps: "1.0.0" publishes, "!" publishes a breaking change, "-"
// yanks, "+" unyanks and "^" promotes.
func play(s *Skill, steps string) *Skill {
	for step := range strings.FieldsSeq(steps) {
		version := semver.MustParse(strings.TrimLeft(step, "!-+^"))
		switch step[0] {
		case '-', '+':
			s.Release(version).Yanked = step[0] == '-'
		case '^':
			s.Promote(s.Release(version))
		default:
			s.Add(&Release{Version: version, Level: 1, Promoted: !s.NeedsPromotion(version, step[0] == '!')})
		}
	}
	return s
}

func versionOf(release *Release) string {
	if release == nil {
		return ""
	}
	return release.Version.String()
}

func TestCurrent(t *testing.T) {
	t.Parallel()
	for steps, want := range map[string]string{
		"1.0.0 1.1.0 -1.1.0":                    "1.0.0",
		"1.0.0 1.1.0 -1.1.0 1.0.1":              "1.0.1",
		"1.0.0 1.1.0 -1.1.0 1.0.1 +1.1.0":       "1.1.0",
		"1.10.0 1.9.0 1.11.0-rc":                "1.10.0",
		"1.0.0 -1.0.0":                          "",
		"1.0.0 2.0.0":                           "1.0.0",
		"1.0.0 1.1.0 2.0.0 -1.1.0":              "1.0.0",
		"1.0.0 2.0.0 2.1.0 ^2.1.0 -2.1.0":       "2.0.0",
		"1.0.0 2.0.0 2.1.0 ^2.0.0 -2.0.0":       "2.1.0",
		"1.0.0 2.0.0 3.0.0 ^3.0.0 2.0.1 -3.0.0": "1.0.0",
		"1.0.0 2.0.0-rc ^2.0.0-rc 2.0.0":        "1.0.0",
		"2.0.0-rc 1.0.0 2.0.0":                  "1.0.0",
		"0.1.0 0.2.0":                           "0.2.0",
		"0.1.0 !0.2.0":                          "0.1.0",
	} {
		assert.Equal(t, want, versionOf(play(&Skill{}, steps).Current()), steps)
	}
}

func TestCurrentInAnyOrder(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s := &Skill{}
		for range 30 {
			text := rapid.StringMatching(`[0-2]\.[01]\.[01](-rc)?`).Draw(t, "version")
			version, before := semver.MustParse(text), s.Current()
			release := s.Release(version)
			switch {
			case release == nil:
				waits := s.NeedsPromotion(version, false)
				after := play(s, text).Current()
				onStable := before != nil && stable(before.Version)
				if waits || onStable && (!stable(version) || version.LessThan(before.Version)) {
					require.Same(t, before, after)
				} else if onStable || before == nil {
					require.Equal(t, text, versionOf(after))
				}
				if onStable {
					require.Equal(t, before.Version.Major(), after.Version.Major())
				}
			case rapid.Bool().Draw(t, "promote"):
				s.Promote(release)
			default:
				if release.Yanked = !release.Yanked; release.Yanked {
					require.NotSame(t, release, s.Current())
					require.Equal(t, release == before, s.Current() != before)
				}
			}
		}
	})
}

func TestOneMajorFollowsItsHighestUnyankedVersion(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		s, highest := &Skill{}, -1
		for _, minor := range rapid.Permutation([]int{0, 1, 2, 9, 10, 11}).Draw(t, "order") {
			if play(s, fmt.Sprintf("1.%d.0", minor)); rapid.Bool().Draw(t, "yank") {
				play(s, fmt.Sprintf("-1.%d.0", minor))
			} else {
				highest = max(highest, minor)
			}
			require.Equal(t, fmt.Sprintf("1.%d.0", highest), cmp.Or(versionOf(s.Current()), "1.-1.0"))
		}
	})
}

func TestSelect(t *testing.T) {
	t.Parallel()
	s := play(&Skill{}, "1.4.0 0.0.3 0.1.0 1.4.2 1.5.0 -1.5.0 1.6.0-beta 1.9.0-alpha 5.0.0")
	for text, want := range map[string]string{
		"": "1.4.2", "latest": "1.4.2", "^1": "1.4.2", ">=1.2 <2": "1.4.2", "^5": "5.0.0", "^3": "",
		"1.5.0": "1.5.0", "= v1.5.0": "1.5.0", "1.5.0+build": "1.5.0", "~1.5": "",
		"^1.4.0-beta": "1.4.2", "^1.6.0-alpha": "1.6.0-beta", "^0.0.0": "",
		"~0.0.0": "0.0.3", "~ v0.0.0": "0.0.3", "~>0.0.0": "0.0.3", "~0.0.0-a": "0.0.3", "~0.0.0+b": "0.0.3", "~0.0.0||^3": "0.0.3",
	} {
		wanted, err := ParseRange(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, versionOf(s.Select(wanted)), text)
	}
	_, err := ParseRange("newest")
	assert.ErrorContains(t, err, "not a version range")
	_, err = ParseVersion("v1.2")
	assert.ErrorContains(t, err, `write "1.2.0"`)
	assert.ErrorContains(t, CheckNamespace("AcmeHQ"), `write "acmehq"`)
}
