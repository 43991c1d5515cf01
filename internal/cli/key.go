package cli

import (
	"cmp"
	"context"
	"fmt"

	"skillshub/api/client"
	"skillshub/internal/domain/signature"
)

type keyCommands struct {
	Add    keyAddCommand    `cmd:"" help:"Let a key sign a namespace's skills."`
	List   keyListCommand   `cmd:"" help:"List a namespace's keys."`
	Revoke keyRevokeCommand `cmd:"" help:"End a key. What it signed shows as unverified."`
}

type namespaceArguments struct {
	Namespace string `arg:"" help:"The namespace that the key signs for."`
	formatFlags
	hubFlags
}

type keyAddCommand struct {
	namespaceArguments
	File string `arg:"" help:"An OpenSSH .pub file; - is stdin."`
}

func (c *keyAddCommand) Run(ctx context.Context, out *Output) error {
	// Parsed here, so that a private key given by mistake is never sent.
	public, _, err := readPublicKey(ctx, c.File)
	if err != nil {
		return err
	}
	key, err := c.connect(out).AddKey(ctx, c.Namespace, public)
	if err == nil {
		out.result(key, func() { out.line("Added %s to %s, as key %s.", key.Fingerprint, c.Namespace, key.ID) })
	}
	return err
}

func readPublicKey(ctx context.Context, file string) (canonical, fingerprint string, err error) {
	content, err := readNamed(ctx, file)
	if err != nil {
		return "", "", err
	}
	if canonical, fingerprint, err = signature.ParseKey(string(content)); err != nil {
		return "", "", fmt.Errorf("%s: %w", file, err)
	}
	return canonical, fingerprint, nil
}

type keyListCommand struct{ namespaceArguments }

func (c *keyListCommand) Run(ctx context.Context, out *Output) error {
	keys, err := client.Collect(c.connect(out).Keys(ctx, c.Namespace))
	if err != nil {
		return err
	}
	out.result(keys, func() {
		rows := [][]string{{"ID", "FINGERPRINT", "ADDED", "REVOKED"}}
		for _, key := range keys {
			rows = append(rows, []string{key.ID, key.Fingerprint, moment(&key.CreatedAt), cmp.Or(moment(key.RevokedAt), "-")})
		}
		out.table(rows)
	})
	return nil
}

type keyRevokeCommand struct {
	namespaceArguments
	ID string `arg:"" help:"The key's id, as 'key list' shows it."`
}

func (c *keyRevokeCommand) Run(ctx context.Context, out *Output) error {
	err := c.connect(out).RevokeKey(ctx, c.Namespace, c.ID)
	if err == nil {
		out.result(map[string]string{"revoked": c.ID}, func() { out.line("Revoked key %s.", c.ID) })
	}
	return err
}
