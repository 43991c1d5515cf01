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
	Revoke keyRevokeCommand `cmd:"" help:"Revoke a key. What it signed shows as unverified."`
}

type namespaceArguments struct {
	Namespace string `arg:"" help:"The namespace that the key signs for."`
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
	return out.finish(key, err, func() { out.line("Added %s to %s, as key %s.", key.Fingerprint, c.Namespace, key.ID) })
}

func readPublicKey(ctx context.Context, file string) (canonical, fingerprint string, err error) {
	content, err := readFile(ctx, file)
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
	return out.finish(keys, err, func() {
		rows := [][]string{{"ID", "FINGERPRINT", "ADDED", "REVOKED"}}
		for _, key := range keys {
			rows = append(rows, []string{key.ID, key.Fingerprint, formatTime(&key.CreatedAt), cmp.Or(formatTime(key.RevokedAt), "-")})
		}
		out.table(rows)
	})
}

type keyRevokeCommand struct {
	namespaceArguments
	ID string `arg:"" help:"The key's id, as 'key list' shows it."`
	confirmFlags
}

func (c *keyRevokeCommand) Run(ctx context.Context, out *Output) error {
	if err := c.confirmAtTerminal(ctx, out, "revoke key "+c.ID+" for good"); err != nil {
		return err
	}
	err := c.connect(out).RevokeKey(ctx, c.Namespace, c.ID)
	return out.finish(map[string]string{"revoked": c.ID}, err, func() { out.line("Revoked key %s.", c.ID) })
}
