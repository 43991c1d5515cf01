package oidc

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"skillshub/api"
	"skillshub/internal/domain/access"
)

// Attempt is one sign-in, which the browser keeps while it is at the provider.
type Attempt struct {
	State, Nonce, Verifier string
}

// SignsIn reports whether people can sign in to the console with a provider.
func (d *Directory) SignsIn() bool { return d.console() != nil }

func (d *Directory) console() *issuer {
	if d == nil {
		return nil
	}
	if at := slices.IndexFunc(d.issuers, func(i *issuer) bool { return i.ClientID != "" }); at >= 0 {
		return d.issuers[at]
	}
	return nil
}

func (d *Directory) client(callback string) (*oauth2.Config, error) {
	from := d.console()
	if from == nil {
		return nil, api.Problemf(api.CodeNotFound, "this hub has no single sign-on: sign in with a token")
	}
	found, err := d.discover(from)
	if err != nil {
		return nil, err
	}
	return &oauth2.Config{
		ClientID: from.ClientID, ClientSecret: d.clientSecret, Endpoint: found.endpoint, RedirectURL: callback,
		Scopes: from.signInScopes(),
	}, nil
}

// Begin returns where to send a browser, for the code flow with PKCE.
func (d *Directory) Begin(callback string) (url string, attempt Attempt, err error) {
	client, err := d.client(callback)
	if err != nil {
		return "", attempt, err
	}
	attempt = Attempt{rand.Text(), rand.Text(), oauth2.GenerateVerifier()}
	return client.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), attempt, nil
}

// Finish returns who signed in, given the state and code that the browser came back with.
func (d *Directory) Finish(ctx context.Context, callback string, attempt Attempt, state, code string) (access.Caller, error) {
	client, err := d.client(callback)
	if err != nil {
		return access.Caller{}, err
	}
	if state == "" || state != attempt.State {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized, "this sign-in did not start in this browser, or took too long: start again")
	}
	tokens, err := client.Exchange(oidc.ClientContext(ctx, d.http), code, oauth2.VerifierOption(attempt.Verifier))
	refusal, answered := errors.AsType[*oauth2.RetrieveError](err)
	if answered && refusal.Response.StatusCode < http.StatusInternalServerError {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized,
			"the provider did not confirm the sign-in (%.100s): start again, or have the operator check the client's id and secret",
			cmp.Or(refusal.ErrorCode, refusal.Response.Status))
	} else if err != nil {
		return access.Caller{}, d.console().unavailable(err)
	}
	raw, _ := tokens.Extra("id_token").(string)
	checked, err := d.verify(ctx, d.console(), raw, []string{client.ClientID})
	if err != nil {
		return access.Caller{}, err
	}
	if checked.Nonce != attempt.Nonce {
		return access.Caller{}, api.Problemf(api.CodeUnauthorized, "the provider's answer belongs to another sign-in: start again")
	}
	return d.console().callerFor(checked)
}
