package source

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"skillshub/api"
	"skillshub/internal/adapter/gitrepo"
	"skillshub/internal/adapter/outbound"
	"skillshub/internal/format/collection"
	"skillshub/internal/format/imported"
	"skillshub/internal/transport"
)

// repositoriesAtOnce is how many commits one replica holds in memory.
const repositoriesAtOnce = 4

// gitSource is a repository, whose packages are published as 'skillshub publish' would.
var gitSource = sourceType{check: (*Service).checkGit, read: (*run).readGit, remove: (*run).removePackages}

var (
	gitLimits = gitrepo.Limits{Download: 64 << 20, Unpacked: 256 << 20, Objects: 100_000, Timeout: listTimeout}
	// gitRef leaves out the characters that git allows in no ref.
	gitRef = regexp.MustCompile(`^[^\x00-\x20\x7f~^:?*\[\\]{1,255}$`)
)

func (*Service) checkGit(settings *api.SourceSettings) []api.Fault {
	address, ref, hasRef := strings.Cut(settings.URL, "#")
	faults := refuseToolSettings(settings)
	addURL := func(code, message string) { faults = append(faults, api.Faultf("/url", code, "%s", message)) }
	switch lower := strings.ToLower(address); {
	case address == "":
		addURL("required", "a git source needs a url: give the one that 'git clone' takes")
	case !strings.HasPrefix(lower, "https://") && !strings.HasPrefix(lower, "http://"):
		addURL("invalid_url", "the hub reads git only over http and https: write a url such as https://github.com/team/skills.git")
	case strings.Contains(address, "?"):
		addURL("invalid_url", "url has a query: remove it, and write a branch, a tag or a commit as URL#main")
	case hasRef && !gitRef.MatchString(ref):
		addURL("invalid_url", "what follows # in url is not a branch, a tag or a commit: write URL#main or URL#v1.0")
	default:
		faults = append(faults, checkURLField("url", address)...)
	}
	forOpenAPI := func(pattern string) bool {
		return strings.HasPrefix(pattern, "tag:") || strings.HasPrefix(pattern, "method:")
	}
	if slices.ContainsFunc(slices.Concat(settings.Include, settings.Exclude), forOpenAPI) {
		faults = append(faults, api.Faultf("/include", "invalid_pattern", "tag: and method: are for OpenAPI: match a package's name or its folder"))
	}
	return faults
}

// gitCursor is what a whole sync found at a commit, so that the next can report it without a download.
type gitCursor struct {
	Commit   string    `json:"commit"`
	Packages []outcome `json:"packages"`
}

func (r *run) readGit(ctx context.Context) (reading, error) {
	if namespace := r.Catalog.Namespace(r.id.Namespace); namespace != nil && namespace.RequireSignature {
		return reading{}, api.Problemf(api.CodeSignatureInvalid,
			"%s takes only signed versions, and a repository's packages are not signed: import into another namespace", namespace.Name)
	}
	offered, err := r.readCommit(ctx)
	failure, _ := errors.AsType[*outbound.Failure](err)
	if errors.Is(err, context.DeadlineExceeded) || failure != nil && failure.Reason == api.ReasonTimeout {
		err = transport.SourceFailed(api.ReasonTimeout, "the repository was not read within %s: check that it answers, and its size", listTimeout)
	}
	return offered, err
}

// readCommit holds room for the commit until sync ends.
func (r *run) readCommit(sync context.Context) (reading, error) {
	address, ref, _ := strings.Cut(r.settings.URL, "#")
	identity := func(url string) (outbound.Identity, error) { return r.Vault.Identity(r.id.Namespace, url) }
	remote := gitrepo.Remote{Client: r.Client, URL: address, Identity: identity, Limits: gitLimits}
	ctx, cancel := context.WithTimeout(sync, listTimeout)
	defer cancel()
	head, err := remote.Resolve(ctx, ref)
	if err != nil {
		return reading{}, err
	}
	r.loadPackages()
	var last gitCursor
	if json.Unmarshal([]byte(r.cursor), &last) == nil && last.Commit == head.Commit() {
		return reading{apply: func(ctx context.Context) (string, error) { return r.cursor, r.repeatPackages(ctx, last.Packages) }}, nil
	}

	if err := r.repositories.Take(sync, 1); err != nil {
		return reading{}, err
	}
	// The time starts again, since the wait for room is not the repository's doing.
	ctx, cancel = context.WithTimeout(sync, listTimeout)
	defer cancel()
	tree, err := remote.Fetch(ctx, head)
	if err != nil {
		return reading{}, err
	}
	found, err := collection.Find(tree, ".")
	switch {
	case err != nil:
		return reading{}, transport.SourceFailed(api.ReasonInvalidDocument, "the repository cannot be searched: %v", err)
	case len(found) == 0:
		return reading{}, transport.SourceFailed(api.ReasonInvalidDocument,
			"the commit %.12s holds no skill: a skill is a folder with a SKILL.md or a skill.yaml", head.Commit())
	case len(found) > imported.MaxTools:
		return reading{}, transport.SourceFailed(api.ReasonTooLarge, "the repository has more than %d skills: split it", imported.MaxTools)
	}
	items, err := r.selectPackages(ctx, found)
	return reading{apply: func(ctx context.Context) (string, error) {
		outcomes, err := r.publishPackages(ctx, items, head.Commit())
		if err != nil || slices.ContainsFunc(outcomes, func(o outcome) bool { return o.retry }) {
			return "", err
		}
		cursor, err := json.Marshal(gitCursor{Commit: head.Commit(), Packages: outcomes})
		return string(cursor), err
	}}, err
}
