package signature_test

import (
	"crypto/ed25519"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"

	"skillshub/internal/domain/signature"
)

const document = "skill: {name: 汇率}\r\n"

func TestASignatureNamesItsKeyAndFitsOneDocument(t *testing.T) {
	t.Parallel()
	signer, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
	require.NoError(t, err)
	armored, err := signature.Sign([]byte(document), signer)
	require.NoError(t, err)

	signedBy, err := signature.Verify([]byte(document), armored)
	require.NoError(t, err)
	assert.Equal(t, ssh.FingerprintSHA256(signer.PublicKey()), signedBy)
	_, err = signature.Verify([]byte(document+" "), armored)
	assert.ErrorContains(t, err, "sign the file again")
}
