package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"skillshub/api"
	"skillshub/api/client"
)

type tokenCommands struct {
	Create tokenCreateCommand `cmd:"" help:"Make a token, and print its secret once."`
	List   tokenListCommand   `cmd:"" help:"List tokens."`
	Revoke tokenRevokeCommand `cmd:"" help:"Revoke a token."`
}

type tokenCreateCommand struct {
	Name      string        `arg:"" help:"Who or what the token is for."`
	Scope     []string      `env:"-" required:"" aliases:"scopes" offers:"read publish invoke approve admin" help:"read, publish, invoke, approve or admin."`
	Namespace []string      `env:"-" aliases:"namespaces" placeholder:"PATTERN" help:"Where it may write, and which private namespaces it sees, such as 'finance.*'."`
	Toolset   *string       `env:"-" placeholder:"NS/NAME" help:"Confine it to this toolset. The scope must be invoke or read."`
	ExpiresIn *api.Duration `env:"-" placeholder:"90d" help:"How long it lasts. The default is for ever."`
	hubFlags
}

// Validate refuses an empty toolset and a lifetime of zero, which the hub would read as "no limit".
func (c *tokenCreateCommand) Validate() error {
	if c.Toolset != nil && *c.Toolset == "" {
		return errors.New("--toolset is empty: give NAMESPACE/NAME, or leave it out for a token that is not confined")
	}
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
	if c.Toolset != nil {
		request.Toolset = *c.Toolset
	}
	token, err := c.connect(out).CreateToken(ctx, request)
	return out.finish(token, err, func() {
		// Alone on stdout, so that $(...) captures it.
		out.line("%s", token.Token)
		out.note("Created token %s. Its secret is not shown again.", token.ID)
	})
}

type tokenListCommand struct{ hubFlags }

func (c *tokenListCommand) Run(ctx context.Context, out *Output) error {
	tokens, err := client.Collect(c.connect(out).Tokens(ctx))
	return out.finish(tokens, err, func() {
		rows := [][]string{{"ID", "NAME", "SCOPES", "NAMESPACES", "EXPIRES", "CREATED BY", "TOOLSET"}}
		for _, token := range tokens {
			rows = append(rows, []string{
				token.ID, token.Name, commaList(token.Scopes),
				cmp.Or(commaList(token.Namespaces), "-"), cmp.Or(formatTime(token.ExpiresAt), "never"), cmp.Or(token.CreatedBy, "-"),
				cmp.Or(token.Toolset, "-"),
			})
		}
		if !slices.ContainsFunc(tokens, func(token api.Token) bool { return token.Toolset != "" }) {
			for i, row := range rows {
				rows[i] = row[:len(row)-1]
			}
		}
		out.table(rows)
	})
}

type tokenRevokeCommand struct {
	ID      string `arg:"" help:"The token's id, as 'token list' shows it."`
	Cascade bool   `env:"-" help:"Also revoke the tokens that it made, and theirs. The id may then be any under CREATED BY."`
	hubFlags
	confirmFlags
}

func (c *tokenRevokeCommand) Run(ctx context.Context, out *Output) error {
	action := "revoke token " + c.ID
	if c.Cascade {
		action += ", and every token that came from it"
	}
	if err := c.confirmAtTerminal(ctx, out, action); err != nil {
		return err
	}
	hub := c.connect(out)
	revoke, done := hub.RevokeToken, "Revoked token %s."
	if c.Cascade {
		revoke, done = hub.RevokeTokenCascade, "Revoked every token that came from %s."
	}
	return out.finish(map[string]string{"revoked": c.ID}, revoke(ctx, c.ID), func() { out.line(done, c.ID) })
}
