package cli

import (
	"context"
	"errors"
	"strings"

	"skillshub/api"
	"skillshub/api/client"
)

type credentialCommands struct {
	Set    credentialSetCommand    `cmd:"" help:"Store a secret, from stdin or a file, for calls to an origin."`
	List   credentialListCommand   `cmd:"" help:"List a namespace's credentials, without their values."`
	Delete credentialDeleteCommand `cmd:"" help:"Delete a credential."`
}

type namedCredential struct {
	namedNamespace
	Origin identifier `arg:"" help:"A scheme, a host and perhaps a port, such as https://api.example.com."`
}

type credentialSetCommand struct {
	namedCredential
	From     string   `env:"-" default:"-" placeholder:"FILE" help:"The file that holds the secret. The default is stdin."`
	Header   string   `env:"-" xor:"place" placeholder:"NAME" help:"The header to send it in. The default is Authorization."`
	Query    string   `env:"-" xor:"place,scheme" placeholder:"KEY" help:"Send it under this key of the URL's query."`
	TokenURL string   `env:"-" xor:"place,scheme" placeholder:"URL" help:"It is an OAuth client's secret: get access tokens here."`
	Scheme   string   `env:"-" xor:"scheme" placeholder:"Bearer" help:"A word to put before it in the header."`
	ClientID string   `env:"-" placeholder:"ID" help:"The OAuth client's id."`
	Scope    []string `env:"-" help:"The OAuth scopes to ask for."`
}

func (c *credentialSetCommand) Validate() error {
	if (c.TokenURL == "") != (c.ClientID == "") || (c.TokenURL == "" && len(c.Scope) > 0) {
		return errors.New("an OAuth client needs both --token-url and --client-id")
	}
	return nil
}

func (c *credentialSetCommand) Run(ctx context.Context, out *Output) error {
	secret, err := readSecret(ctx, out, c.From)
	if err != nil {
		return err
	}
	request := api.CredentialRequest{Origin: string(c.Origin), Header: c.Header, Query: c.Query}
	switch prefix := strings.TrimSpace(c.Scheme) + " "; {
	case c.TokenURL != "":
		request.OAuth = &api.OAuthClient{TokenURL: c.TokenURL, ClientID: c.ClientID, ClientSecret: secret, Scopes: c.Scope}
	case c.Scheme != "" && !strings.HasPrefix(strings.ToLower(secret), strings.ToLower(prefix)):
		request.Value = prefix + secret
	default:
		request.Value = secret
	}
	stored, err := c.connect(out).SetCredential(ctx, string(c.Namespace), request)
	return out.finish(stored, err, func() { out.line("Calls from %s to %s now carry %s.", c.Namespace, stored.Origin, sentAs(*stored)) })
}

func sentAs(credential api.Credential) string {
	switch {
	case credential.OAuth:
		return "an OAuth access token"
	case credential.Query != "":
		return "the query key " + credential.Query
	}
	return "the header " + credential.Header
}

type credentialListCommand struct{ namedNamespace }

func (c *credentialListCommand) Run(ctx context.Context, out *Output) error {
	credentials, err := client.Collect(c.connect(out).Credentials(ctx, string(c.Namespace)))
	return out.finish(credentials, err, func() {
		rows := [][]string{{"ORIGIN", "SENT AS", "UPDATED"}}
		for _, one := range credentials {
			rows = append(rows, []string{one.Origin, sentAs(one), formatTime(&one.UpdatedAt)})
		}
		out.tableOr(rows, "No credential is stored.")
	})
}

type credentialDeleteCommand struct {
	namedCredential
	confirmFlags
}

func (c *credentialDeleteCommand) Run(ctx context.Context, out *Output) error {
	namespace, origin := string(c.Namespace), string(c.Origin)
	if err := c.confirm(ctx, out, "delete the credential of "+namespace+" for "+origin); err != nil {
		return err
	}
	err := c.connect(out).DeleteCredential(ctx, namespace, origin)
	return out.finish(map[string]string{"deleted": origin}, err, func() { out.line("Deleted the credential for %s.", origin) })
}
