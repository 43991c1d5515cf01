package cli

import (
	"cmp"
	"context"
	"errors"

	"skillshub/api"
	"skillshub/api/client"
)

type tokenCommands struct {
	Create tokenCreateCommand `cmd:"" help:"Make a token, and print its secret once."`
	List   tokenListCommand   `cmd:"" help:"List tokens."`
	Revoke tokenRevokeCommand `cmd:"" help:"End a token."`
}

type tokenCreateCommand struct {
	Name      string        `arg:"" help:"Who or what the token is for."`
	Scope     []string      `env:"-" required:"" aliases:"scopes" help:"read, publish, invoke, approve or admin."`
	Namespace []string      `env:"-" aliases:"namespaces" placeholder:"PATTERN" help:"Where it may write, and which private namespaces it sees, such as 'finance.*'."`
	ExpiresIn *api.Duration `env:"-" placeholder:"90d" help:"How long it lasts. The default is for ever."`
	formatFlags
	hubFlags
}

// Validate is kong's hook. On the wire, a zero lifetime would mean an endless one.
func (c *tokenCreateCommand) Validate() error {
	if c.ExpiresIn != nil && *c.ExpiresIn == 0 {
		return errors.New("--expires-in must be above zero; leave it out for a token that never expires")
	}
	return nil
}

func (c *tokenCreateCommand) Run(ctx context.Context, out *Output) error {
	request := api.TokenRequest{Name: c.Name, Namespaces: api.SplitList(c.Namespace...)}
	for _, scope := range api.SplitList(c.Scope...) {
		request.Scopes = append(request.Scopes, api.Scope(scope))
	}
	if c.ExpiresIn != nil {
		request.ExpiresIn = *c.ExpiresIn
	}
	token, err := c.connect(out).CreateToken(ctx, request)
	if err != nil {
		return err
	}
	out.result(token, func() {
		// Alone on stdout, so that $(...) captures it.
		out.line("%s", token.Token)
		out.note("Created token %s. Its secret is not shown again.", token.ID)
	})
	return nil
}

type tokenListCommand struct {
	formatFlags
	hubFlags
}

func (c *tokenListCommand) Run(ctx context.Context, out *Output) error {
	tokens, err := client.Collect(c.connect(out).Tokens(ctx))
	if err != nil {
		return err
	}
	out.result(tokens, func() {
		rows := [][]string{{"ID", "NAME", "SCOPES", "NAMESPACES", "EXPIRES"}}
		for _, token := range tokens {
			rows = append(rows, []string{
				token.ID, token.Name, joined(token.Scopes),
				cmp.Or(joined(token.Namespaces), "-"), cmp.Or(moment(token.ExpiresAt), "never"),
			})
		}
		out.table(rows)
	})
	return nil
}

type tokenRevokeCommand struct {
	ID string `arg:"" help:"The token's id, as 'token list' shows it."`
	formatFlags
	hubFlags
}

func (c *tokenRevokeCommand) Run(ctx context.Context, out *Output) error {
	if err := c.connect(out).RevokeToken(ctx, c.ID); err != nil {
		return err
	}
	out.result(map[string]string{"revoked": c.ID}, func() { out.line("Revoked token %s.", c.ID) })
	return nil
}
