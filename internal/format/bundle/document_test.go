package bundle

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"skillshub/internal/domain/skill"
)

// Signatures are made over this text, so it may never change.
func TestDocumentIsFrozen(t *testing.T) {
	t.Parallel()
	const want = `acme/pdf@1.2.0
746672cfab53a9eb6eeda7033a5f72cb72b0bc0c6e63c691bc3896a8a6a724e5 - SKILL.md
e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 - scripts.txt
a8076d3d28d21e02012b20eaf7dbf75409a6277134439025f282e368e3305abf x scripts/run.sh
659764dc18bf51c18d50c25bb6335e72fc5c78dac81217f9b3c13114ecbb876d - 说明 书.md
`
	listing := sample(t).Listing()
	slices.Reverse(listing)
	document := Document(skill.ID{Namespace: "acme", Name: "pdf"}, "1.2.0", listing)
	assert.Equal(t, want, string(document))
	assert.Equal(t, "sha256:9c0747d80b1c99effb81e60317b2584dd36785bb1f949f218c00ede6df301d89", Digest(document))
	assert.Equal(t, int64(len("你好\r\n")), listing[0].Size, "the listing has sizes, and is left in its order")
}
