package hub_test

import "skillshub/internal/testkit/hubtest"

const (
	skillPage  = " /skills/{namespace}/{name}"
	sourcePage = " /operate/sources/{namespace}/{name}"
	pluginPage = " /operate/plugins/{namespace}/{name}"
	setPage    = " /toolsets/{namespace}/{name}"

	// A refusal shows the form again, so its document is not classified.
	importForm = "do=import&type=openapi&namespace=acme&name=api_{fresh}&base_url={endpoint}&document=" +
		`{"openapi": "3.0.3", "paths": {"/toys_{fresh}": {"get": {}}}}`
)

var consoleRows = []row{
	{route: "/assets/{name}", request: "GET /assets/console.css", want: beforeSignIn},
	{route: "GET /signin", want: beforeSignIn},
	{route: "POST /signin", body: "token=" + hubtest.AdminToken, want: beforeSignIn},
	{route: "GET /signin/sso", want: beforeSignIn},
	// Whoever comes back from no sign-in is refused.
	{route: "GET /signin/callback", want: "401 401 401 | 401 401 401 401 401 | 401 401 401 401 401 | 401 403 | 401 401"},

	{route: "GET /", query: "?q=rate", want: listedInside, shows: "acme"},
	{route: "GET /reference", want: public},
	{route: "GET /publish", want: public},
	{route: "POST /publish", body: "action=publish&source=" + freshManifest, want: publishes},
	{route: "GET" + skillPage, want: seenInside, shows: classified},
	{route: "GET" + skillPage + "/versions", want: seenInside},
	{route: "GET" + skillPage + "/versions/{version}", want: seenInside},
	{route: "GET" + skillPage + "/versions/{version}/files/*", request: "GET /skills/acme/notes/versions/1.0.0/files/SKILL.md", want: seenInside},
	{route: "GET" + skillPage + "/compare", query: "?from=1.0.0&to=1.0.0", want: seenInside},
	{route: "GET" + skillPage + "/try", want: seenInside},
	{route: "POST" + skillPage + "/try", body: `as=json&params={"text":"hello"}`, want: invokerInside},
	{route: "POST" + skillPage + "/forget", want: publisherOf},
	{route: "GET" + skillPage + "/owner", want: publisherOf},
	{route: "POST" + skillPage + "/owner", body: "do=contact&contact=desk", want: adminAmongPublishers},
	{route: "GET /tasks", want: anyToken},
	{route: "GET /tasks/{id}", want: invokersOwn, needs: aParkedCall},

	{route: "GET /toolsets", want: listedInside, shows: "acme"},
	{route: "POST /toolsets", body: "do=create&namespace=acme&name=set_{fresh}&skills=acme", want: publishes},
	{route: "GET" + setPage, request: "GET /toolsets/acme/tools", want: seenInside, shows: classified},
	{route: "POST" + setPage, request: "POST /toolsets/acme/tools_spare", body: "do=save&skills=acme&revision={revision}", want: publisherOf, needs: aToolsetRevision},
	{route: "POST" + setPage, request: "POST /toolsets/acme/tools_spare", body: "do=delete&confirmed=1", want: publisherOf, needs: aSpareToolset},

	{route: "GET /operate", want: anyToken},
	{route: "GET /operate/approvals", want: approversList, shows: "acme/launch"},
	{route: "GET /operate/approvals/{id}", want: approverOf},
	{route: "POST /operate/approvals/{id}", body: "do=reject", want: approverOf, needs: aParkedCall},
	{route: "GET /operate/held", want: adminsList, shows: "acme/held"},
	{route: "POST /operate/held", body: "do=release&confirmed=1&skill=acme/{spare}&version=1.0.0", want: adminOf, needs: aHeldVersion},
	{route: "GET /operate/rollouts", want: publishersList, shows: "acme/spare"},
	{route: "POST /operate/rollouts", body: "do=abort&confirmed=1&skill=acme/{spare}&version=1.1.0", want: publisherOf, needs: aRollout},
	{route: "GET /operate/schedules", want: invokersList, shows: "schedules/yearly", needs: aSchedule},
	{route: "GET /operate/schedules/{name}", request: "GET /operate/schedules/yearly", want: invokersOwn},
	{route: "POST /operate/schedules/{name}", request: "POST /operate/schedules/yearly", body: "do=pause", want: invokersOwn},
	{route: "GET /operate/hooks", want: adminsList, shows: "hooks/guard", needs: aHook},
	{route: "POST /operate/hooks", body: "do=add&name=hook_{fresh}&source=" + hookSpec, want: administers},
	{route: "GET /operate/hooks/{name}", request: "GET /operate/hooks/guard", want: adminOf},
	{route: "POST /operate/hooks/{name}", request: "POST /operate/hooks/guard", body: "do=delete&confirmed=1", want: adminOf, needs: aHook},
	{route: "GET /operate/plugins", want: publishersList, shows: "acme/kit", needs: aPlugin},
	{route: "GET" + pluginPage, request: "GET /operate/plugins/acme/kit", want: publishes},
	{route: "POST" + pluginPage, request: "POST /operate/plugins/acme/kit", body: "do=activate&confirmed=1&version=1.0.0", want: administers, needs: aPlugin},
	{route: "GET /operate/sources", want: publishersList, shows: "acme/pets", needs: aSource},
	{route: "GET /operate/sources/import", want: anyPublisher},
	{route: "POST /operate/sources/import", body: importForm, want: publishes},
	{route: "GET" + sourcePage, request: "GET /operate/sources/acme/pets", want: publishes},
	{route: "POST" + sourcePage, request: "POST /operate/sources/acme/pets", body: "do=sync", want: publishes},
	{route: "POST" + sourcePage, request: "POST /operate/sources/acme/pets", body: "do=remove&confirmed=1", want: publishes, needs: aSource},
	{route: "GET /operate/tokens", want: adminsList, shows: "acme"},
	{route: "POST /operate/tokens", body: "do=create&name=new&scopes=read&namespaces=acme", want: administers},
	{route: "POST /operate/tokens", body: "do=revoke&confirmed=1&id={id}", want: adminOf, needs: aToken},
	{route: "POST /operate/tokens", body: "do=revoke&cascade=true&confirmed=1&id={id}", want: adminOf, needs: aToken},
	{route: "GET /operate/searches", want: hubAdminOnly},
	{route: "POST /operate/searches", body: "do=erase&confirmed=1", want: hubAdminOnly},
	{route: "GET /operate/audit", query: "?action=publish", want: adminsList, shows: "acme"},
	{route: "GET /operate/calls", query: "?request_id=owned", want: ownersList, shows: "acme/get_rate"},
	{route: "GET /operate/zombies/sweeps", query: "?days=100", want: adminsList, shows: "acme/"},
	{route: "POST /operate/zombies/sweeps", body: "do=sweep&confirmed=1", want: anyAdmin},
	{route: "GET /operate/zombies", want: anyPublisher},
	{route: "POST /operate/zombies", body: "do=pin&skill=acme/get_rate", want: adminAmongPublishers, needs: noPin},

	// This comes last, because it ends the sessions.
	{route: "POST /signout", want: beforeSignIn},
}
