package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/oidc"
)

// openSSO returns nil if no file is named.
func openSSO(file string) (*oidc.Directory, error) {
	if file == "" {
		return nil, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%w: give --oidc-config a YAML or JSON file that lists the providers", err)
	}
	config, err := oidc.ParseConfig(data)
	if problem, ok := errors.AsType[*api.Problem](err); ok && len(problem.Errors) > 0 {
		var lines strings.Builder
		for _, fault := range problem.Errors {
			fmt.Fprintf(&lines, "\n  %s", strings.TrimPrefix(fault.Place()+": "+fault.Message, ": "))
		}
		return nil, fmt.Errorf("--oidc-config %s cannot be used:%s", file, &lines)
	} else if err != nil {
		// Not %w: the command line would print a wrapped Problem as a hub's reply, without the file's name.
		return nil, fmt.Errorf("--oidc-config %s cannot be used: %s", file, err.Error())
	}
	return oidc.New(config, strings.TrimSpace(os.Getenv("SKILLSHUB_OIDC_CLIENT_SECRET"))), nil
}
