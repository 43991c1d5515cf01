package skill

import (
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAMirrorOffersWhatItsOriginOffers(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		origin, mirror := &Skill{}, &Skill{}
		for _, text := range []string{"0.9.0", "1.0.0-rc.1", "1.0.0", "1.1.0", "2.0.0-beta", "2.0.0"} {
			origin.Add(&Release{Version: semver.MustParse(text)})
			mirror.Add(&Release{Version: semver.MustParse(text)})
		}
		for range 3 {
			original := Original{Versions: map[string]OriginalVersion{}}
			for _, release := range origin.Releases {
				release.Yanked, release.Promoted = rapid.Bool().Draw(t, "yanked"), rapid.Bool().Draw(t, "promoted")
				release.Hold = rapid.SampledFrom([]Hold{"", "", "", AsCanary, RolledBack, Inactive, Held}).Draw(t, "hold")
				original.Versions[VersionKey(release.Version)] = OriginalVersion{release.Yanked, release.Hold}
			}
			if current := origin.Current(); current != nil {
				original.Current = current.Version
			}
			if rapid.Bool().Draw(t, "withheld") {
				mirror.Withhold()
			}

			mirror.FollowReleases(original, mirror.Releases...)
			for i, theirs := range origin.Releases {
				ours := mirror.Releases[i]
				require.Equal(t, theirs.Yanked, ours.Yanked)
				require.Equal(t, theirs.offered(), ours.offered())
				require.Equal(t, theirs == origin.Current(), ours == mirror.Current())
			}
			require.Empty(t, mirror.FollowReleases(original, mirror.Releases...), "a second sync changes nothing")
		}
	})
}
