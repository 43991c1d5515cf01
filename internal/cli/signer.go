package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// loadSigner reads a private key or, like ssh-keygen, takes a public one to mean
// that ssh-agent holds the other half. The agent's connection ends with ctx.
func loadSigner(ctx context.Context, out *Output, file string) (ssh.Signer, error) {
	content, err := readFile(ctx, file)
	if err != nil {
		return nil, err
	}
	content = withoutBOM(content)
	if public, _, _, _, err := ssh.ParseAuthorizedKey(content); err == nil {
		return agentSigner(ctx, public)
	}
	signer, err := ssh.ParsePrivateKey(content)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		var passphrase []byte
		if passphrase, err = askPassphrase(ctx, out, file); err != nil {
			return nil, err
		}
		signer, err = ssh.ParsePrivateKeyWithPassphrase(content, passphrase)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be opened as an OpenSSH private key: %w", file, err)
	}
	return signer, nil
}

func withoutBOM(content []byte) []byte { return bytes.TrimPrefix(content, []byte("\ufeff")) }

func askPassphrase(ctx context.Context, out *Output, file string) ([]byte, error) {
	if !isTerminal(os.Stdin) {
		return nil, fmt.Errorf("%s has a passphrase, and there is no terminal to ask at: ssh-add it, and give --sign its .pub", file)
	}
	return askHidden(ctx, out, "Passphrase for "+file)
}

func agentSigner(ctx context.Context, public ssh.PublicKey) (ssh.Signer, error) {
	connection, err := new(net.Dialer).DialContext(ctx, "unix", os.Getenv("SSH_AUTH_SOCK"))
	if err != nil {
		return nil, fmt.Errorf("a public key signs only through ssh-agent, and none answers at SSH_AUTH_SOCK: "+
			"start one, or give the private key (%w)", err)
	}
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	signers, err := agent.NewClient(connection).Signers()
	if err != nil {
		return nil, fmt.Errorf("list the keys in ssh-agent: %w", err)
	}
	for _, signer := range signers {
		if bytes.Equal(signer.PublicKey().Marshal(), public.Marshal()) {
			return agentKey{signer.(ssh.AlgorithmSigner), public}, nil
		}
	}
	return nil, fmt.Errorf("ssh-agent does not hold the key %s: add it with ssh-add", ssh.FingerprintSHA256(public))
}

// agentKey signs through the agent, but reports the parsed public key: the agent's key type is opaque, so its strength can't be
// checked.
type agentKey struct {
	ssh.AlgorithmSigner
	public ssh.PublicKey
}

func (k agentKey) PublicKey() ssh.PublicKey { return k.public }
