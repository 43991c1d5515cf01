// Package signature makes and checks SSH signatures, the kind that
// "ssh-keygen -Y sign -n skillshub" writes, and reads the public keys behind them.
//
// A signature holds its own public key. Verify proves only that this key signed the
// document: whether to trust the key is for its caller to decide, by fingerprint.
// Certificates, DSA keys and RSA keys under 2048 bits are refused everywhere.
// Errors name the fix and never repeat their input, which may be a private key.
package signature

import (
	"bytes"
	"crypto/rsa"
	"errors"
	"fmt"
	"strings"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"skillshub/api"
)

const (
	minRSABits    = 2048
	byteOrderMark = "\ufeff"
	howToSign     = "ssh-keygen -Y sign -n " + api.SignatureNamespace + " -f KEY FILE"
	howToMakeKey  = "make one with ssh-keygen -t ed25519"
)

// ParseKey reads one OpenSSH public key. The canonical form is its type and its
// base64, without options or comment. The fingerprint is as ssh-keygen -l shows it.
func ParseKey(line string) (canonical, fingerprint string, err error) {
	line = strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark))
	if strings.Contains(line, "PRIVATE KEY") || strings.HasPrefix(line, "PuTTY-User-Key-File") {
		return "", "", errors.New("this is a private key, which must stay with you: give the .pub file beside it")
	}
	key, _, _, rest, err := ssh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return "", "", errors.New(`this is not an OpenSSH public key: give the one line of a .pub file, such as "ssh-ed25519 AAAA..."`)
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey(rest); err == nil {
		return "", "", errors.New("this contains more than one key: give them one at a time")
	}
	if err := checkKey(key); err != nil {
		return "", "", err
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))), ssh.FingerprintSHA256(key), nil
}

// Verify checks a signature file against a document, and returns the fingerprint
// of the key that made it.
func Verify(document, armored []byte) (fingerprint string, err error) {
	signature, err := sshsig.Unarmor(bytes.TrimSpace(bytes.TrimPrefix(armored, []byte(byteOrderMark))))
	if err != nil {
		return "", errors.New("this is not an SSH signature: give the whole .sig file that " + howToSign + " writes")
	}
	if signature.Namespace != api.SignatureNamespace {
		return "", fmt.Errorf("the signature was made with -n %.40q: sign again with %s", signature.Namespace, howToSign)
	}
	if err := checkKey(signature.PublicKey); err != nil {
		return "", err
	}
	if sshsig.Verify(bytes.NewReader(document), signature, signature.PublicKey, signature.HashAlgorithm, api.SignatureNamespace) != nil {
		return "", errors.New("the signature does not match these bytes: any edit breaks it, even to line endings, so sign the file again")
	}
	return ssh.FingerprintSHA256(signature.PublicKey), nil
}

// Sign returns the signature file for a document.
func Sign(document []byte, signer ssh.Signer) ([]byte, error) {
	if err := checkKey(signer.PublicKey()); err != nil {
		return nil, err
	}
	signature, err := sshsig.Sign(bytes.NewReader(document), signer, sshsig.HashSHA512, api.SignatureNamespace)
	if err != nil {
		return nil, fmt.Errorf("sign: %w", err)
	}
	return sshsig.Armor(signature), nil
}

func checkKey(key ssh.PublicKey) error {
	switch {
	case strings.HasSuffix(key.Type(), "-cert-v01@openssh.com"):
		return errors.New("the key is a certificate, whose restrictions the hub does not enforce: use the plain key that it certifies")
	case key.Type() == "ssh-dss":
		return errors.New("DSA keys are too weak: " + howToMakeKey)
	}
	if plain, ok := key.(ssh.CryptoPublicKey); ok {
		if key, ok := plain.CryptoPublicKey().(*rsa.PublicKey); ok && key.N.BitLen() < minRSABits {
			return fmt.Errorf("the RSA key has %d bits, and needs %d: %s", key.N.BitLen(), minRSABits, howToMakeKey)
		}
	}
	return nil
}
