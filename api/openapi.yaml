openapi: 3.0.3
info:
  title: Skills Hub
  version: 1.0.0
  description: |
    A registry of skills that agents can find, trust and call.

    The invoke routes always answer with a `GatewayReply`.
    Every other refusal is an RFC 9457 problem with a stable `code`, and lists all its faults at once.
    A URL parameter that is unknown or cannot be read gives 400 `MALFORMED`.
    What a caller may not see answers 404. Reads need no token, unless the hub runs with `--require-auth`.
servers:
  - url: /
security:
  - {}
  - bearer: []
tags:
  - {name: skills, description: "Publish, find and retire skills."}
  - {name: versions, description: A skill's immutable releases.}
  - {name: packages, description: "The files of skills that are installed, and holds on them."}
  - {name: gateway, description: "Calls, tasks, capabilities and the call log."}
  - {name: hooks, description: "Hooks, an agent's events, and approvals."}
  - {name: schedules, description: Calls that are made on time.}
  - {name: plugins, description: "Skills, hooks and schedules that switch together."}
  - {name: toolsets, description: "The sets of skills that agents are given, and their tool names."}
  - {name: sources, description: "MCP servers and OpenAPI documents whose tools are imported as skills."}
  - {name: secrets, description: "Publishers' keys, endpoint credentials and signing secrets."}
  - {name: access, description: "Namespaces, tokens, the permission allowlist and the audit log."}
  - {name: lifecycle, description: Usage reports and the sweeper.}
  - {name: service, description: "Probes, metrics and machine-readable contracts."}

paths:
  /v1/skills:
    post:
      operationId: publishSkill
      tags: [skills]
      summary: Publish a version
      description: "Checks the manifest (256 KiB at most), its permissions, dependencies and compatibility, and then calls the skill. A zip or tar.gz (32 MiB at most) is a package, which is scanned. A refusal stores only its audit entry. Needs the `publish` scope on the namespace."
      security: [{bearer: []}]
      parameters:
        - {name: endpoint, in: query, description: Overrides the manifest's endpoint., schema: {type: string}}
        - {name: dry_run, in: query, description: Do everything but store the version., schema: {type: boolean}}
        - {name: promote, in: query, description: Make a new major current at once., schema: {type: boolean}}
        - {name: canary, in: query, description: "Start a rollout at this percentage.", schema: {type: integer, minimum: 1, maximum: 99}}
        - {name: namespace, in: query, description: Where a package goes., schema: {type: string}}
        - {name: name, in: query, description: Overrides a package's name., schema: {type: string}}
        - {name: version, in: query, description: Overrides a package's version., schema: {type: string}}
        - {name: Skillshub-Signature, in: header, description: "An SSH signature file over the manifest or a package's signed document, base64-encoded.", schema: {type: string}}
        - {$ref: '#/components/parameters/Smoke'}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/ManifestDocument'}}
          application/yaml: {schema: {$ref: '#/components/schemas/ManifestDocument'}}
          application/zip: {schema: {type: string, format: binary}}
          application/gzip: {schema: {type: string, format: binary}}
      responses:
        '200':
          description: "A dry run passed, or these bytes were already published."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Published'}}
        '201':
          description: The version is published.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Published'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listSkills
      tags: [skills]
      summary: List skills
      parameters:
        - {name: namespace, in: query, description: "A namespace, or a pattern such as `finance.*`.", schema: {type: string}}
        - {name: state, in: query, description: Only skills in this state., schema: {$ref: '#/components/schemas/State'}}
        - {name: tag, in: query, description: Tags that must all be on the skill., schema: {type: array, items: {type: string}}}
        - {name: kind, in: query, description: What the skill is made of., schema: {$ref: '#/components/schemas/Kind'}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "Skills, without their manifests."
          content:
            application/json: {schema: {$ref: '#/components/schemas/SkillPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/discover:
    get:
      operationId: discoverSkills
      tags: [skills]
      summary: Find the skills that fit a request
      description: "A list may be repeated, or separated by commas. Filters apply before the limit."
      parameters:
        - {name: q, in: query, description: A request in words. An empty one browses., schema: {type: string, maxLength: 4096}}
        - {name: limit, in: query, description: How many results to give., schema: {type: integer, minimum: 1, maximum: 100, default: 8}}
        - {name: mode, in: query, description: How to rank., schema: {$ref: '#/components/schemas/Mode'}}
        - {name: namespace, in: query, description: "A namespace, or a pattern such as `finance.*`.", schema: {type: string}}
        - {name: tag, in: query, description: Tags that must all be on the skill., schema: {type: array, items: {type: string}}}
        - {name: category, in: query, description: A category., schema: {type: string}}
        - {name: capability, in: query, description: A capability that the skill provides., schema: {type: string}}
        - {name: kind, in: query, description: What the skill is made of., schema: {$ref: '#/components/schemas/Kind'}}
        - {name: level, in: query, description: How deep its dependencies go., schema: {$ref: '#/components/schemas/Level'}}
        - {name: state, in: query, description: Retired skills never appear., schema: {$ref: '#/components/schemas/State'}}
        - {name: permissions, in: query, description: The most that the caller will grant. Empty asks for skills that need none., schema: {type: array, items: {type: string}}}
        - {name: min_success_rate, in: query, description: The lowest success rate., schema: {type: number, minimum: 0, maximum: 1}}
        - {name: max_p95_ms, in: query, description: The highest 95th-percentile latency., schema: {type: integer, minimum: 0}}
        - {name: min_score, in: query, description: The lowest score., schema: {type: number, minimum: 0, maximum: 1}}
        - {name: signed, in: query, description: Whether the current version has a verified signature., schema: {type: boolean}}
        - {name: toolset, in: query, description: "Only the skills of this toolset, as `namespace/name`.", schema: {type: string}}
        - {name: learned, in: query, description: Whether to rank by what the hub has learned from use., schema: {type: boolean, default: true}}
        - {name: collapse, in: query, description: "Show hits with the same content as one, which lists the others in `copies`.", schema: {type: boolean, default: true}}
        - {name: why, in: query, description: "A skill, as `namespace/name`. The reply says where it ranks, or what removed it.", schema: {type: string}}
        - {name: include, in: query, description: What to add to each hit., schema: {type: array, items: {type: string, enum: [manifest, usage, params]}}}
        - {name: explain, in: query, description: Say how each score was made., schema: {type: boolean}}
        - {name: format, in: query, description: Add tool definitions., schema: {$ref: '#/components/schemas/ToolFormat'}}
      responses:
        '200':
          description: The best first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Discovery'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: discoverSkillsByBody
      tags: [skills]
      summary: Find skills, with the request as JSON
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/DiscoverRequest'}}
      responses:
        '200':
          description: The best first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Discovery'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    get:
      operationId: getSkill
      tags: [skills]
      summary: Get a skill at its current version
      responses:
        '200':
          description: The skill.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Skill'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Retired'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteSkill
      tags: [skills]
      summary: Retire or purge a skill
      description: "Needs the `publish` scope on the namespace, or `admin` to purge."
      security: [{bearer: []}]
      parameters:
        - {name: purge, in: query, description: "Remove the content for good. The version numbers stay spent, and the audit trail stays.", schema: {type: boolean}}
        - {name: dry_run, in: query, description: "Change nothing, and answer with `affected`.", schema: {type: boolean}}
      responses:
        '200':
          description: The retired skill.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Skill'}}
        '204':
          description: The skill is purged.
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/state:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    put:
      operationId: setSkillState
      tags: [skills]
      summary: Deprecate, retire, restore or pin a skill
      description: "Restoring reruns the smoke invoke. Needs the `publish` scope on the namespace, or `admin` to pin."
      security: [{bearer: []}]
      parameters:
        - {name: dry_run, in: query, description: "Change nothing, and answer with `affected`.", schema: {type: boolean}}
        - {$ref: '#/components/parameters/Smoke'}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/StateChange'}}
      responses:
        '200':
          description: The skill as it now is.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Skill'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/dependents:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    get:
      operationId: listDependents
      tags: [skills]
      summary: List the skills that depend on this one
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: Each skill that depends on it, at its highest unyanked version that does.
          content:
            application/json: {schema: {$ref: '#/components/schemas/DependentPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Retired'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/resolve:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    get:
      operationId: resolveVersion
      tags: [versions]
      summary: Pick the version for a range
      parameters:
        - {name: range, in: query, description: "A SemVer range such as `^1.4`. Only an exact version picks a yanked one.", schema: {type: string}}
      responses:
        '200':
          description: "The version, with all that it needs."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Resolution'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Retired'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    get:
      operationId: listVersions
      tags: [versions]
      summary: List a skill's versions
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "Versions, yanked ones included."
          content:
            application/json: {schema: {$ref: '#/components/schemas/VersionPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
    get:
      operationId: getVersion
      tags: [versions]
      summary: Get one version
      responses:
        '200':
          description: "The version, even if yanked or retired."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Version'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}/manifest:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
    get:
      operationId: getManifest
      tags: [versions]
      summary: Get the bytes that were published
      responses:
        '200':
          description: "The exact bytes, which the digest covers. For a package, they are its signed document."
          content:
            text/plain: {schema: {type: string}}
            application/json: {schema: {$ref: '#/components/schemas/ManifestDocument'}}
            application/yaml: {schema: {$ref: '#/components/schemas/ManifestDocument'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}/yank:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
    put:
      operationId: yankVersion
      tags: [versions]
      summary: Make ranges skip a version
      description: "Exact pins keep working. Needs the `publish` scope on the namespace."
      security: [{bearer: []}]
      parameters:
        - {name: dry_run, in: query, description: "Change nothing, and answer with `affected`.", schema: {type: boolean}}
      responses:
        '200':
          description: The yanked version.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Version'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: unyankVersion
      tags: [versions]
      summary: Undo a yank
      description: "Needs the `publish` scope on the namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: The restored version.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Version'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}/endpoint:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
    put:
      operationId: setVersionEndpoint
      tags: [versions]
      summary: Move a version to another URL
      description: "The new URL must pass the smoke invoke. Needs the `publish` scope on the namespace."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Smoke'}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/EndpointChange'}}
      responses:
        '200':
          description: The moved version.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Version'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/namespaces:
    get:
      operationId: listNamespaces
      tags: [access]
      summary: List namespaces
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: The namespaces that the caller may see.
          content:
            application/json: {schema: {$ref: '#/components/schemas/NamespacePage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/namespaces/{namespace}:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
    get:
      operationId: getNamespace
      tags: [access]
      summary: Get a namespace
      responses:
        '200':
          description: The namespace.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Namespace'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    put:
      operationId: setNamespace
      tags: [access]
      summary: Make a namespace, or set the fields given
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Smoke'}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/NamespaceChange'}}
      responses:
        '200':
          description: The namespace as it now is.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Namespace'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tokens:
    post:
      operationId: createToken
      tags: [access]
      summary: Make a token
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/TokenRequest'}}
      responses:
        '201':
          description: The token. Only this reply holds its secret.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Token'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listTokens
      tags: [access]
      summary: List tokens
      description: "Needs the `admin` scope. They are sorted by name."
      security: [{bearer: []}]
      parameters:
        - {name: q, in: query, description: "Words that must all be in a token's name, id, scopes, namespaces, toolset or maker.", schema: {type: string}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "Tokens, without their secrets."
          content:
            application/json: {schema: {$ref: '#/components/schemas/TokenPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tokens/{id}:
    parameters:
      - {$ref: '#/components/parameters/ID'}
    delete:
      operationId: revokeToken
      tags: [access]
      summary: Revoke a token
      description: "Needs the `admin` scope."
      parameters:
        - {name: cascade, in: query, schema: {type: boolean}, description: "Also revokes the tokens that it made, and theirs. The id may then be any `created_by`, even a revoked one."}
      security: [{bearer: []}]
      responses:
        '204':
          description: The token is revoked.
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/admin/permissions:
    get:
      operationId: getPermissions
      tags: [access]
      summary: Get the permission allowlist
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      responses:
        '200':
          description: The allowlist.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Permissions'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    put:
      operationId: setPermissions
      tags: [access]
      summary: Replace the permission allowlist
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Permissions'}}
      responses:
        '200':
          description: The allowlist as it now is.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Permissions'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/audit:
    get:
      operationId: listAudit
      tags: [access]
      summary: Read the audit log
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      parameters:
        - {name: namespace, in: query, description: Only entries about this namespace., schema: {type: string}}
        - {name: skill, in: query, description: Only entries about this skill., schema: {type: string}}
        - {name: action, in: query, description: Only entries with this action., schema: {type: string}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: The newest first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/AuditPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/usage:
    post:
      operationId: reportUsage
      tags: [lifecycle]
      summary: Report direct calls
      description: "Needs the `invoke` scope, or `publish` on each skill's namespace."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/UsageReport'}}
      responses:
        '202':
          description: The calls are counted.
          content:
            application/json: {schema: {$ref: '#/components/schemas/UsageReceipt'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/usage:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    get:
      operationId: getUsage
      tags: [skills]
      summary: Get a skill's callers by version, and its errors, for 30 days
      description: "Needs the `publish` scope on its namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: The usage.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Usage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/skills/{namespace}/{name}/learned:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    delete:
      operationId: forgetLearned
      tags: [skills]
      summary: Erase the requests that discovery has learned for a skill
      description: "Needs the `publish` scope on its namespace."
      security: [{bearer: []}]
      responses:
        '204': {description: They are erased.}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/admin/searches:
    get:
      operationId: listUnmetSearches
      tags: [skills]
      summary: List the searches that led to nothing
      description: "Needs the `admin` scope on the whole hub. Only a hub started with `--log-searches` keeps searches."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: The commonest first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/UnmetSearchPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: eraseSearches
      tags: [skills]
      summary: Erase the log of searches, or all of one caller's requests
      description: "Needs the `admin` scope on the whole hub."
      security: [{bearer: []}]
      parameters:
        - {name: caller, in: query, description: "Erase only this caller's searches, and also all that it taught. Give its id, as in the call log.", schema: {type: string}}
      responses:
        '204': {description: They are erased.}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/admin/rekey:
    post:
      operationId: rekey
      tags: [access]
      summary: Re-encrypt every stored secret under the hub's first key
      description: "Needs the `admin` scope on the whole hub. No secret's value changes, and it is safe to repeat."
      security: [{bearer: []}]
      responses:
        '200':
          description: What was re-encrypted, and what could not be.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Rekey'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/admin/prune-vectors:
    post:
      operationId: pruneVectors
      tags: [lifecycle]
      summary: Delete the vectors of embedding models that are no longer in use
      description: "Needs the `admin` scope on the whole hub."
      security: [{bearer: []}]
      parameters:
        - {name: dry_run, in: query, description: List the models and delete nothing., schema: {type: boolean}}
      responses:
        '200':
          description: Every model that had vectors.
          content:
            application/json: {schema: {$ref: '#/components/schemas/VectorPrune'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/admin/sweep:
    post:
      operationId: sweep
      tags: [lifecycle]
      summary: Run the sweeper now
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      requestBody:
        required: false
        content:
          application/json: {schema: {$ref: '#/components/schemas/SweepRequest'}}
      responses:
        '200':
          description: "What changed, or would change."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Sweep'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/invoke:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    post:
      operationId: invokeSkill
      tags: [gateway]
      summary: Call a skill
      description: "Needs the `invoke` scope, or a delegate token for a declared dependency. A skill that is not idempotent runs at most once for a `request_id`."
      security: [{bearer: []}]
      parameters:
        - {name: version, in: query, description: "A SemVer range. The default is the current version or its canary or, with a delegate token, the declared range.", schema: {type: string}}
        - {$ref: '#/components/parameters/Traceparent'}
        - {$ref: '#/components/parameters/Tracestate'}
        - {$ref: '#/components/parameters/Depth'}
        - {name: Skillshub-Delegate, in: header, description: "A delegate token, if it is not the bearer token.", schema: {type: string}}
      requestBody:
        required: false
        content:
          application/json: {schema: {$ref: '#/components/schemas/GatewayRequest'}}
      responses:
        '200': {$ref: '#/components/responses/GatewayReply'}
        '202': {$ref: '#/components/responses/GatewayReply'}
        '400': {$ref: '#/components/responses/GatewayReply'}
        '401': {$ref: '#/components/responses/GatewayReply'}
        '403': {$ref: '#/components/responses/GatewayReply'}
        '404': {$ref: '#/components/responses/GatewayReply'}
        '409': {$ref: '#/components/responses/GatewayReply'}
        '410': {$ref: '#/components/responses/GatewayReply'}
        '413': {$ref: '#/components/responses/GatewayReply'}
        '422': {$ref: '#/components/responses/GatewayReply'}
        '429': {$ref: '#/components/responses/GatewayReply'}
        '502': {$ref: '#/components/responses/GatewayReply'}
        '503': {$ref: '#/components/responses/GatewayReply'}
        '504': {$ref: '#/components/responses/GatewayReply'}
  /v1/skills/{namespace}/{name}/rollout:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    put:
      operationId: setRollout
      tags: [versions]
      summary: Start, change or promote a canary
      description: "Needs the `publish` scope on the namespace."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/RolloutChange'}}
      responses:
        '200':
          description: "The skill as it now is."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Skill'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: abortRollout
      tags: [versions]
      summary: Abort a canary
      description: "Needs the `publish` scope on the namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The skill as it now is."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Skill'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}/signature:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
    get:
      operationId: getSignature
      tags: [versions]
      summary: Get a version's signature
      description: "An unsigned version gives 404."
      responses:
        '200':
          description: "The SSH signature file."
          content:
            text/plain: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/capabilities:
    get:
      operationId: listBindings
      tags: [gateway]
      summary: List the bound capabilities
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The bindings."
          content:
            application/json: {schema: {$ref: '#/components/schemas/BindingPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/capabilities/{name}:
    parameters:
      - {$ref: '#/components/parameters/Capability'}
    put:
      operationId: bindCapability
      tags: [gateway]
      summary: Choose a capability's provider
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Binding'}}
      responses:
        '200':
          description: "The binding."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Binding'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: unbindCapability
      tags: [gateway]
      summary: Remove a binding
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      responses:
        '204':
          description: "The binding is gone."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/capabilities/{name}/invoke:
    parameters:
      - {$ref: '#/components/parameters/Capability'}
    post:
      operationId: invokeCapability
      tags: [gateway]
      summary: Call a capability's provider
      description: "Takes the binding, or else the healthiest provider in the named namespaces that accepts the params. Needs the `invoke` scope."
      security: [{bearer: []}]
      parameters:
        - {name: namespace, in: query, description: "Patterns of the namespaces that may provide it.", schema: {type: array, items: {type: string}}}
        - {$ref: '#/components/parameters/Traceparent'}
        - {$ref: '#/components/parameters/Tracestate'}
        - {$ref: '#/components/parameters/Depth'}
      requestBody:
        required: false
        content:
          application/json: {schema: {$ref: '#/components/schemas/GatewayRequest'}}
      responses:
        '200': {$ref: '#/components/responses/GatewayReply'}
        '202': {$ref: '#/components/responses/GatewayReply'}
        '400': {$ref: '#/components/responses/GatewayReply'}
        '401': {$ref: '#/components/responses/GatewayReply'}
        '403': {$ref: '#/components/responses/GatewayReply'}
        '404': {$ref: '#/components/responses/GatewayReply'}
        '409': {$ref: '#/components/responses/GatewayReply'}
        '410': {$ref: '#/components/responses/GatewayReply'}
        '413': {$ref: '#/components/responses/GatewayReply'}
        '422': {$ref: '#/components/responses/GatewayReply'}
        '429': {$ref: '#/components/responses/GatewayReply'}
        '502': {$ref: '#/components/responses/GatewayReply'}
        '503': {$ref: '#/components/responses/GatewayReply'}
        '504': {$ref: '#/components/responses/GatewayReply'}
  /v1/tasks:
    get:
      operationId: listTasks
      tags: [gateway]
      summary: List your tasks, newest first
      description: "Lists the tasks and parked calls that this token started, even for an admin."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The tasks."
          content:
            application/json: {schema: {$ref: '#/components/schemas/TaskPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tasks/{id}:
    parameters:
      - {$ref: '#/components/parameters/ID'}
    get:
      operationId: getTask
      tags: [gateway]
      summary: Get the state of a task
      description: "Only its caller and admins see a task."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The task, in any state."
          content:
            application/json: {schema: {$ref: '#/components/schemas/GatewayReply'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tasks/{id}/callback:
    parameters:
      - {$ref: '#/components/parameters/ID'}
    post:
      operationId: callBack
      tags: [gateway]
      summary: Report on a task, as its skill
      description: "The whole URL comes with the call, in the header `Skillshub-Callback`. It needs no token."
      security: []
      parameters:
        - {name: signature, in: query, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [status]
              properties:
                status: {$ref: '#/components/schemas/Status'}
                result: {nullable: true}
                code: {type: string}
                message: {type: string}
                progress: {type: number}
      responses:
        '204':
          description: "The task has the envelope. A result that does not fit the output schema ends it with `BAD_OUTPUT`."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/tasks/{id}/events:
    parameters:
      - {$ref: '#/components/parameters/ID'}
    get:
      operationId: followTask
      tags: [gateway]
      summary: Follow a task
      description: "The stream closes after the last state. If it closes earlier, as when a replica drains, connect again."
      security: [{bearer: []}]
      responses:
        '200':
          description: "Unnamed events that each hold a GatewayReply: one at once, and one at each change."
          content:
            text/event-stream: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/calls:
    get:
      operationId: listCalls
      tags: [gateway]
      summary: Read the call log
      description: "A token sees its own calls, and an admin all those in its namespaces."
      security: [{bearer: []}]
      parameters:
        - {name: trace_id, in: query, description: "Only calls in this trace.", schema: {type: string}}
        - {name: request_id, in: query, description: "Only calls with this id.", schema: {type: string}}
        - {name: skill, in: query, description: "Only calls to this `namespace/name`.", schema: {type: string}}
        - {name: caller, in: query, description: "Only calls by the caller with this id or name.", schema: {type: string}}
        - {name: failed, in: query, description: "Only calls that ended in an error or a timeout.", schema: {type: boolean}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The newest first."
          content:
            application/json: {schema: {$ref: '#/components/schemas/CallPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/namespaces/{namespace}/sources:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
    get:
      operationId: listSources
      tags: [sources]
      summary: List a namespace's sources
      description: "Needs the `publish` scope."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "Sources, by name."
          content:
            application/json: {schema: {$ref: '#/components/schemas/SourcePage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/namespaces/{namespace}/sources/{name}:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {name: name, in: path, required: true, schema: {type: string}, example: billing}
    put:
      operationId: putSource
      tags: [sources]
      summary: Save a source, and sync it
      description: "Needs the `publish` scope. A source that cannot be read is `SOURCE_FAILED`, with a `reason`, and changes no skill."
      security: [{bearer: []}]
      parameters:
        - {name: dry_run, in: query, description: Say what would change and store nothing., schema: {type: boolean}}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/SourceSettings'}}
      responses:
        '200':
          description: "What became of each tool."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Sync'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: getSource
      tags: [sources]
      summary: Get a source
      description: "Needs the `publish` scope."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The source, with its last sync."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Source'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteSource
      tags: [sources]
      summary: Stop following a source
      description: "Needs the `publish` scope. Its skills are deprecated."
      security: [{bearer: []}]
      responses:
        '204':
          description: "It is gone."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/namespaces/{namespace}/sources/{name}/sync:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {name: name, in: path, required: true, schema: {type: string}, example: billing}
    post:
      operationId: syncSource
      tags: [sources]
      summary: Sync a source now
      description: "Needs the `publish` scope. A source that cannot be read is `SOURCE_FAILED`, with a `reason`, and changes no skill."
      security: [{bearer: []}]
      parameters:
        - {name: dry_run, in: query, description: Say what would change and store nothing., schema: {type: boolean}}
      responses:
        '200':
          description: "What became of each tool."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Sync'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/toolsets:
    get:
      operationId: listAllToolsets
      tags: [toolsets]
      summary: List the toolsets of every namespace
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "Toolsets, by name."
          content:
            application/json: {schema: {$ref: '#/components/schemas/ToolsetPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/namespaces/{namespace}/toolsets:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
    get:
      operationId: listToolsets
      tags: [toolsets]
      summary: List a namespace's toolsets
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "Toolsets, by name."
          content:
            application/json: {schema: {$ref: '#/components/schemas/ToolsetPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/namespaces/{namespace}/toolsets/{name}:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {name: name, in: path, required: true, schema: {type: string}, example: support_agent}
    put:
      operationId: putToolset
      tags: [toolsets]
      summary: Save a toolset
      description: "Needs the `publish` scope. Each member must be one that the caller sees."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IfNoneMatch'}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/ToolsetSettings'}}
      responses:
        '200':
          description: "The toolset, with its members."
          headers:
            ETag: {description: "For `If-Match`.", schema: {type: string}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Toolset'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: getToolset
      tags: [toolsets]
      summary: Get a toolset
      responses:
        '200':
          description: "The toolset, with the members that the caller may see."
          headers:
            ETag: {description: "For `If-Match`.", schema: {type: string}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Toolset'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteToolset
      tags: [toolsets]
      summary: Delete a toolset
      description: "Needs the `publish` scope. The tokens that are confined to it then reach nothing."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204':
          description: "It is gone."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/namespaces/{namespace}/toolsets/{name}/tools:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {name: name, in: path, required: true, schema: {type: string}, example: support_agent}
    get:
      operationId: listTools
      tags: [toolsets]
      summary: Get a toolset's tool definitions
      description: "With no `limit`, a page holds 1,000."
      parameters:
        - {name: format, in: query, description: The default is `mcp`., schema: {$ref: '#/components/schemas/ToolFormat'}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "A definition for each member that can be called now."
          content:
            application/json: {schema: {$ref: '#/components/schemas/ToolList'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/tools/{tool_name}:
    parameters:
      - {name: tool_name, in: path, required: true, schema: {type: string}, example: finance-currency__get_exchange_rate}
    get:
      operationId: getTool
      tags: [toolsets]
      summary: Get the skill that a tool name stands for
      responses:
        '200':
          description: "The skill."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Skill'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '410': {$ref: '#/components/responses/Retired'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/tools/{tool_name}/invoke:
    parameters:
      - {name: tool_name, in: path, required: true, schema: {type: string}, example: finance-currency__get_exchange_rate}
    post:
      operationId: invokeTool
      tags: [gateway]
      summary: Call a skill by its tool name
      description: "As `invokeSkill`. Needs the `invoke` scope."
      security: [{bearer: []}]
      parameters:
        - {name: version, in: query, description: "A SemVer range. The default is the current version or its canary or, with a delegate token, the declared range.", schema: {type: string}}
        - {$ref: '#/components/parameters/Traceparent'}
        - {$ref: '#/components/parameters/Tracestate'}
        - {$ref: '#/components/parameters/Depth'}
        - {name: Skillshub-Delegate, in: header, description: "A delegate token, if it is not the bearer token.", schema: {type: string}}
      requestBody:
        required: false
        content:
          application/json: {schema: {$ref: '#/components/schemas/GatewayRequest'}}
      responses:
        '200': {$ref: '#/components/responses/GatewayReply'}
        '202': {$ref: '#/components/responses/GatewayReply'}
        '400': {$ref: '#/components/responses/GatewayReply'}
        '401': {$ref: '#/components/responses/GatewayReply'}
        '403': {$ref: '#/components/responses/GatewayReply'}
        '404': {$ref: '#/components/responses/GatewayReply'}
        '409': {$ref: '#/components/responses/GatewayReply'}
        '410': {$ref: '#/components/responses/GatewayReply'}
        '413': {$ref: '#/components/responses/GatewayReply'}
        '422': {$ref: '#/components/responses/GatewayReply'}
        '429': {$ref: '#/components/responses/GatewayReply'}
        '502': {$ref: '#/components/responses/GatewayReply'}
        '503': {$ref: '#/components/responses/GatewayReply'}
        '504': {$ref: '#/components/responses/GatewayReply'}

  /v1/namespaces/{namespace}/keys:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
    post:
      operationId: addKey
      tags: [secrets]
      summary: Add a publisher's key
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/KeyRequest'}}
      responses:
        '201':
          description: "The key."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Key'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listKeys
      tags: [secrets]
      summary: List publishers' keys
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "Keys, revoked ones included."
          content:
            application/json: {schema: {$ref: '#/components/schemas/KeyPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/namespaces/{namespace}/keys/{id}:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/ID'}
    delete:
      operationId: revokeKey
      tags: [secrets]
      summary: Revoke a key
      description: "What it signed then shows as unverified. Needs the `admin` scope."
      security: [{bearer: []}]
      responses:
        '204':
          description: "The key is revoked."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/namespaces/{namespace}/credentials:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
    put:
      operationId: setCredential
      tags: [secrets]
      summary: Store a header for one origin
      description: "A hub without `SKILLSHUB_SECRET_KEY` answers 409. Needs the `admin` scope."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/CredentialRequest'}}
      responses:
        '200':
          description: "The credential, without its value."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Credential'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listCredentials
      tags: [secrets]
      summary: List stored headers
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "Credentials, without their values."
          content:
            application/json: {schema: {$ref: '#/components/schemas/CredentialPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteCredential
      tags: [secrets]
      summary: Remove a stored header
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      parameters:
        - {name: origin, in: query, required: true, description: "The origin that it was stored for.", schema: {type: string}}
      responses:
        '204':
          description: "The header is gone."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/namespaces/{namespace}/storage:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
    get:
      operationId: getStorage
      tags: [access]
      summary: Get how much a namespace has published, and its quota
      description: "Needs the `publish` scope."
      security: [{bearer: []}]
      responses:
        '200':
          description: The namespace's use and quota.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Storage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    put:
      operationId: setStorageQuota
      tags: [access]
      summary: Set a namespace's storage quota
      description: "Needs an admin of the whole hub. A publish that would pass the quota gets 413, with the fault `storage_quota`."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/StorageChange'}}
      responses:
        '200':
          description: The namespace's use and quota.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Storage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/namespaces/{namespace}/signing-secret:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
    get:
      operationId: getSigningSecret
      tags: [secrets]
      summary: Get the secret that signs the hub's calls
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The secret."
          content:
            application/json: {schema: {$ref: '#/components/schemas/SigningSecret'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: rotateSigningSecret
      tags: [secrets]
      summary: Replace the signing secret
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The new secret."
          content:
            application/json: {schema: {$ref: '#/components/schemas/SigningSecret'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}/archive:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
    get:
      operationId: getArchive
      tags: [packages]
      summary: Download a package
      description: "It counts as an install. A held version is 403 `VERSION_HELD` to all but its namespace's publishers."
      responses:
        '200':
          description: "A zip of exactly the uploaded files, whose hash is `archive_digest`."
          content:
            application/zip: {schema: {type: string, format: binary}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}/files/{path}:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
      - {name: path, in: path, required: true, description: "It may hold slashes.", schema: {type: string}, example: SKILL.md}
    get:
      operationId: getFile
      tags: [packages]
      summary: Get one file of a package
      responses:
        '200':
          description: "The file as it was uploaded."
          content:
            application/octet-stream: {schema: {type: string, format: binary}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}/hold:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
    delete:
      operationId: releaseVersion
      tags: [packages]
      summary: Release a version that its scan held
      description: "Needs the `admin` scope on the namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The version."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Version'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/holds:
    get:
      operationId: listHolds
      tags: [packages]
      summary: List the versions that wait for release
      description: "Needs the `admin` scope."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The held versions."
          content:
            application/json: {schema: {$ref: '#/components/schemas/VersionPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/skills/{namespace}/{name}/versions/{version}/trust:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
      - {$ref: '#/components/parameters/Version'}
    put:
      operationId: setTrust
      tags: [packages]
      summary: Set how far the runner trusts a script
      description: "Needs an admin of the whole hub."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Trust'}}
      responses:
        '200':
          description: "The version."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Version'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/hooks:
    get:
      operationId: listHooks
      tags: [hooks]
      summary: List hooks
      description: "Needs the `admin` scope on every namespace that the hook reaches."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The hooks, without their secrets."
          content:
            application/json: {schema: {$ref: '#/components/schemas/HookPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/hooks/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}, example: no-large-refunds}
    put:
      operationId: putHook
      tags: [hooks]
      summary: Add or replace a hook
      description: "Needs the `admin` scope on every namespace that the hook reaches."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
        - {$ref: '#/components/parameters/IfNoneMatch'}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Hook'}}
      responses:
        '200':
          description: "The hook, which is in force."
          headers:
            ETag: {description: "For `If-Match`.", schema: {type: string}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Hook'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: getHook
      tags: [hooks]
      summary: Get a hook
      description: "Needs the `admin` scope on every namespace that the hook reaches."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The hook."
          headers:
            ETag: {description: "For `If-Match`.", schema: {type: string}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Hook'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteHook
      tags: [hooks]
      summary: Remove a hook
      description: "Needs the `admin` scope on every namespace that the hook reaches."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/IfMatch'}
      responses:
        '204':
          description: "It is gone."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/PreconditionFailed'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/events/{event}:
    parameters:
      - {name: event, in: path, required: true, schema: {type: string, enum: [on_message, before_model_call, after_model_call]}}
    post:
      operationId: postEvent
      tags: [hooks]
      summary: Run the hooks of a step in an agent's loop
      description: "Needs the `invoke` scope. A denial is a verdict, and is sent with 200."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/EventRequest'}}
      responses:
        '200':
          description: "The verdict, and the payload as the hooks left it."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Verdict'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/approvals:
    get:
      operationId: listApprovals
      tags: [hooks]
      summary: List parked calls, newest first
      description: "Needs the `approve` scope on the skill's namespace."
      security: [{bearer: []}]
      parameters:
        - {name: state, in: query, schema: {type: string, enum: [pending, approved, rejected, expired]}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The approvals."
          content:
            application/json: {schema: {$ref: '#/components/schemas/ApprovalPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/approvals/{id}:
    parameters:
      - {$ref: '#/components/parameters/ID'}
    get:
      operationId: getApproval
      tags: [hooks]
      summary: Get a parked call
      description: "Needs the `approve` scope on the skill's namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The approval."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Approval'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: decideApproval
      tags: [hooks]
      summary: Approve or reject a parked call
      description: "Needs the `approve` scope on the skill's namespace. The call's own token cannot decide it, and the first decision stands."
      security: [{bearer: []}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Decision'}}
      responses:
        '200':
          description: "The approval, decided."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Approval'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/schedules:
    get:
      operationId: listSchedules
      tags: [schedules]
      summary: List schedules
      description: "Needs the `invoke` scope. A schedule is its creator's, and that of the admins of its skill's namespace."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The schedules."
          content:
            application/json: {schema: {$ref: '#/components/schemas/SchedulePage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/schedules/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}, example: weekly-report}
    put:
      operationId: putSchedule
      tags: [schedules]
      summary: Add or replace a schedule
      description: "Needs the `invoke` scope. A schedule is its creator's, and that of the admins of its skill's namespace."
      security: [{bearer: []}]
      parameters:
        - {name: dry_run, in: query, description: Check it and store nothing., schema: {type: boolean}}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Schedule'}}
      responses:
        '200':
          description: "The schedule, with its next runs."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Schedule'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: getSchedule
      tags: [schedules]
      summary: Get a schedule
      description: "Needs the `invoke` scope. A schedule is its creator's, and that of the admins of its skill's namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The schedule, with its next runs."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Schedule'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteSchedule
      tags: [schedules]
      summary: Remove a schedule and its history
      description: "Needs the `invoke` scope. A schedule is its creator's, and that of the admins of its skill's namespace."
      security: [{bearer: []}]
      responses:
        '204':
          description: "It is gone."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/schedules/{name}/pause:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}, example: weekly-report}
    put:
      operationId: pauseSchedule
      tags: [schedules]
      summary: Pause a schedule
      description: "Needs the `invoke` scope. A schedule is its creator's, and that of the admins of its skill's namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The schedule."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Schedule'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: resumeSchedule
      tags: [schedules]
      summary: Resume a schedule from its next tick
      description: "Needs the `invoke` scope. A schedule is its creator's, and that of the admins of its skill's namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The schedule."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Schedule'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/schedules/{name}/runs:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}, example: weekly-report}
    get:
      operationId: listRuns
      tags: [schedules]
      summary: List a schedule's runs, newest first
      description: "Needs the `invoke` scope. A schedule is its creator's, and that of the admins of its skill's namespace."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The runs."
          content:
            application/json: {schema: {$ref: '#/components/schemas/RunPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: runNow
      tags: [schedules]
      summary: Run a schedule now
      description: "Needs the `invoke` scope. A schedule is its creator's, and that of the admins of its skill's namespace."
      security: [{bearer: []}]
      responses:
        '202':
          description: "The run, which is queued."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Run'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/plugins:
    post:
      operationId: stagePlugin
      tags: [plugins]
      summary: Check and stage a version of a plugin
      description: "Needs the `publish` scope on the namespace. Nothing is in force until an admin activates it."
      security: [{bearer: []}]
      parameters:
        - {name: namespace, in: query, required: true, schema: {type: string}}
        - {name: dry_run, in: query, description: Check it and store nothing., schema: {type: boolean}}
        - {name: Skillshub-Signature, in: header, description: "An SSH signature file over the plugin's signed text, base64-encoded.", schema: {type: string}}
        - {$ref: '#/components/parameters/Smoke'}
      requestBody:
        required: true
        content:
          application/zip: {schema: {type: string, format: binary}}
          application/gzip: {schema: {type: string, format: binary}}
      responses:
        '200':
          description: "A dry run passed, or these files were already staged."
          content:
            application/json: {schema: {$ref: '#/components/schemas/PluginVersion'}}
        '201':
          description: "The version is staged."
          content:
            application/json: {schema: {$ref: '#/components/schemas/PluginVersion'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      operationId: listPlugins
      tags: [plugins]
      summary: List plugins
      description: "Needs the `publish` scope on the namespace."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        '200':
          description: "The plugins."
          content:
            application/json: {schema: {$ref: '#/components/schemas/PluginPage'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/plugins/{namespace}/{name}:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    get:
      operationId: getPlugin
      tags: [plugins]
      summary: Get a plugin
      description: "Needs the `publish` scope on the namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The plugin."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Plugin'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: removePlugin
      tags: [plugins]
      summary: Remove a plugin
      description: "Needs the `admin` scope on the namespace. Its hooks and schedules go, and its skills are retired."
      security: [{bearer: []}]
      responses:
        '204':
          description: "It is gone."
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/plugins/{namespace}/{name}/active:
    parameters:
      - {$ref: '#/components/parameters/Namespace'}
      - {$ref: '#/components/parameters/Name'}
    put:
      operationId: activatePlugin
      tags: [plugins]
      summary: Put a version in force
      description: "Needs the `admin` scope on the namespace. Skills, hooks and schedules switch at once; an earlier version rolls it back."
      security: [{bearer: []}]
      parameters:
        - {$ref: '#/components/parameters/Smoke'}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Activation'}}
      responses:
        '200':
          description: "The plugin."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Plugin'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '410': {$ref: '#/components/responses/Retired'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deactivatePlugin
      tags: [plugins]
      summary: Take a plugin out of force
      description: "Needs the `admin` scope on the namespace."
      security: [{bearer: []}]
      responses:
        '200':
          description: "The plugin, whose versions stay staged."
          content:
            application/json: {schema: {$ref: '#/components/schemas/Plugin'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /healthz:
    get:
      operationId: getLiveness
      tags: [service]
      summary: Check that the process answers
      responses:
        '200':
          description: It does.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Probe'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /readyz:
    get:
      operationId: getReadiness
      tags: [service]
      summary: Check that the catalog is loaded
      responses:
        '200':
          description: It is.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Probe'}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /metrics:
    get:
      operationId: getMetrics
      tags: [service]
      summary: Get Prometheus metrics
      description: With `--metrics-listen` they are served on that address alone, and this one answers 404.
      responses:
        '200':
          description: Metrics in the text format.
          content:
            text/plain: {schema: {type: string}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /openapi.yaml:
    get:
      operationId: getOpenAPI
      tags: [service]
      summary: Get this document
      responses:
        '200':
          description: This document.
          content:
            application/yaml: {schema: {type: object, additionalProperties: true}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/manifest.schema.json:
    get:
      operationId: getManifestSchema
      tags: [service]
      summary: Get the manifest's JSON Schema
      responses:
        '200':
          description: A schema for editors and linters.
          content:
            application/schema+json: {}
            application/json: {schema: {type: object, additionalProperties: true}}
        '400': {$ref: '#/components/responses/Malformed'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '429': {$ref: '#/components/responses/RateLimited'}
        '503': {$ref: '#/components/responses/Unavailable'}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "A token from `POST /v1/tokens`, or the admin token."}

  parameters:
    Smoke: {name: smoke, in: query, description: Allow a smoke invoke that could really act., schema: {type: string, enum: [execute]}}
    Namespace: {name: namespace, in: path, required: true, schema: {type: string}, example: finance.currency}
    Name: {name: name, in: path, required: true, description: "Case is ignored, and `-` equals `_`.", schema: {type: string}, example: get_exchange_rate}
    Version: {name: version, in: path, required: true, description: An exact version., schema: {type: string}, example: 1.4.0}
    ID: {name: id, in: path, required: true, schema: {type: string}}
    Capability: {name: name, in: path, required: true, schema: {type: string}, example: summarize}
    Traceparent: {name: traceparent, in: header, description: "W3C trace context, which reaches the skill.", schema: {type: string}}
    Tracestate: {name: tracestate, in: header, description: "Goes with `traceparent`.", schema: {type: string}}
    Depth: {name: Skillshub-Depth, in: header, description: "How many gateway calls led to this one.", schema: {type: integer, minimum: 0}}
    IfMatch: {name: If-Match, in: header, description: "Write only if it still has this `ETag`.", schema: {type: string}}
    IfNoneMatch: {name: If-None-Match, in: header, description: "With `*`, write only if it does not exist.", schema: {type: string}}
    Limit: {name: limit, in: query, description: The size of a page., schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
    Cursor: {name: cursor, in: query, description: The `next_cursor` of the page before., schema: {type: string}}

  responses:
    GatewayReply:
      description: "The gateway's envelope: 200 for a result, 202 for a task, 422 for a skill's refusal, 502 for a failure and 504 for a timeout. Other statuses are the hub's own refusals."
      headers:
        Retry-After: {description: "With 429, the seconds to wait.", schema: {type: integer}}
        Deprecation: {description: "With `warnings`: since when, as `@` and Unix seconds (RFC 9745).", schema: {type: string}}
        Sunset: {description: "When a zombie is due to be retired, as an HTTP date (RFC 8594).", schema: {type: string}}
      content:
        application/json: {schema: {$ref: '#/components/schemas/GatewayReply'}}
    Malformed:
      description: The body or a URL parameter cannot be read.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Unauthorized:
      description: "The token is missing, unknown, expired or revoked."
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Forbidden:
      description: The token does not allow this.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    NotFound:
      description: "It is not there, or not for this caller to see."
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Conflict:
      description: The request conflicts with the present state.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    PreconditionFailed:
      description: "`If-Match` or `If-None-Match` does not hold, and nothing was changed."
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Retired:
      description: The skill is retired. The problem gives the reason and any successor.
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    TooLarge:
      description: "The request is past a limit, which the problem names."
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Invalid:
      description: "The request was read and refused. `errors` lists every fault."
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    RateLimited:
      description: The caller is over its rate limit.
      headers:
        Retry-After: {description: Seconds to wait., schema: {type: integer}}
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Unavailable:
      description: "The hub is starting, or cannot reach its database."
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}

  schemas:
    Published:
      description: The outcome of a publish.
      type: object
      additionalProperties: false
      required: [namespace, name, version, digest, current, smoke, warnings, created, kind]
      properties:
        namespace: {type: string}
        name: {type: string}
        version: {type: string}
        digest: {type: string, description: "`sha256:` and the hash of the manifest's bytes, or of a package's signed document."}
        current: {type: boolean, description: "If not, a warning says why."}
        smoke: {$ref: '#/components/schemas/Smoke'}
        warnings: {type: array, items: {$ref: '#/components/schemas/Fault'}, description: Advice that does not block.}
        created: {type: boolean, description: "False for a dry run, and for content that was already there."}
        kind: {$ref: '#/components/schemas/Kind'}
        archive_digest: {type: string, description: "`sha256:` and the hash of a package's zip."}
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        held: {type: boolean, description: True until an admin releases the version.}
    Smoke:
      description: What the smoke invoke proved.
      type: object
      additionalProperties: false
      required: [level, calls, duration_ms]
      properties:
        level: {type: string, enum: [none, listed, protocol, result], description: "`none` is for a package that was only scanned, and `listed` for an imported tool. `result` means that a result also fitted the output schema."}
        calls: {type: integer}
        duration_ms: {type: integer, format: int64}
        self_check: {nullable: true, description: The skill's own report on its dependencies.}
    Skill:
      description: "A skill at its current version. `version`, `endpoint` and `digest` are empty while every version is yanked."
      type: object
      additionalProperties: false
      required: [namespace, name, version, title, description, kind, level, state, state_reason, pinned, retire_at, endpoint, digest, health]
      properties:
        namespace: {type: string}
        name: {type: string}
        version: {type: string}
        title: {type: string}
        description: {type: string}
        kind: {$ref: '#/components/schemas/Kind'}
        level: {type: integer, minimum: 0, maximum: 3, description: "The level of the current version, if there is one."}
        state: {$ref: '#/components/schemas/State'}
        state_reason: {type: string}
        successor: {type: string}
        source: {type: string, description: "`namespace/name` of the source that imported it."}
        pinned: {type: boolean, description: A pinned skill is exempt from the sweeper.}
        contact: {type: string, description: "How to reach the namespace's owner."}
        deprecated_at: {type: string, format: date-time}
        affected: {$ref: '#/components/schemas/Affected'}
        dry_run: {type: boolean, description: True if the request changed nothing.}
        retire_at: {type: string, format: date-time, nullable: true, description: When a zombie is due to retire. Null while it is pinned or kept.}
        kept_by:
          description: Up to 20 of the things that keep a zombie from being retired.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [kind]
            properties:
              kind: {type: string, enum: [dependent, fallback, binding, hook, plugin, schedule]}
              name: {type: string, description: Left out if the caller may not see it.}
        endpoint: {type: string}
        digest: {type: string}
        signature: {$ref: '#/components/schemas/Signature'}
        rollout: {$ref: '#/components/schemas/Rollout'}
        manifest: {$ref: '#/components/schemas/ManifestDocument'}
        health: {$ref: '#/components/schemas/Health'}
    Health:
      description: A record over 30 days. A figure with nothing to go on is null.
      type: object
      additionalProperties: false
      required: [calls, refusals, success_rate, p50_ms, p95_ms, last_used_at, score]
      properties:
        calls: {type: integer, format: int64}
        refusals: {type: integer, format: int64, description: "Ordinary refusals, which are not failures."}
        success_rate: {type: number, minimum: 0, maximum: 1, nullable: true}
        p50_ms: {type: integer, nullable: true}
        p95_ms: {type: integer, nullable: true}
        last_used_at: {type: string, format: date-time, nullable: true}
        score: {type: number, minimum: 0, maximum: 1}
        down: {type: boolean, description: True while the last probe found the endpoint dead.}
    Version:
      description: "One immutable release. Lists leave out `smoke`, `manifest` and what describes a package."
      type: object
      additionalProperties: false
      required: [namespace, name, version, digest, endpoint, level, dependencies, current, yanked, published_at, kind]
      properties:
        namespace: {type: string}
        name: {type: string}
        version: {type: string}
        digest: {type: string}
        endpoint: {type: string}
        level: {$ref: '#/components/schemas/Level'}
        dependencies: {type: array, items: {type: string}, description: "Each is `namespace/name@range`."}
        current: {type: boolean}
        yanked: {type: boolean}
        yanked_at: {type: string, format: date-time}
        affected: {$ref: '#/components/schemas/Affected'}
        dry_run: {type: boolean, description: True if the request changed nothing.}
        published_at: {type: string, format: date-time}
        hold: {type: string, enum: [canary, rolled_back, held, inactive], description: Why ranges skip this version.}
        kind: {$ref: '#/components/schemas/Kind'}
        archive_digest: {type: string, description: "`sha256:` and the hash of a package's zip."}
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        files: {type: array, items: {$ref: '#/components/schemas/File'}}
        trust: {$ref: '#/components/schemas/Trust'}
        signature: {$ref: '#/components/schemas/Signature'}
        smoke: {$ref: '#/components/schemas/Smoke'}
        manifest: {$ref: '#/components/schemas/ManifestDocument'}
    Resolution:
      description: The version that a range picks.
      type: object
      additionalProperties: false
      required: [version, dependencies]
      properties:
        version: {type: string}
        dependencies: {type: array, items: {$ref: '#/components/schemas/Pin'}, description: Transitive. Each comes after those that it needs.}
    Pin:
      description: One exact version of a dependency.
      type: object
      additionalProperties: false
      required: [namespace, name, version, digest, endpoint, kind]
      properties:
        kind: {$ref: '#/components/schemas/Kind'}
        namespace: {type: string}
        name: {type: string}
        version: {type: string}
        digest: {type: string}
        endpoint: {type: string}
    Dependent:
      description: A skill that depends on another, at its highest unyanked version that does.
      type: object
      additionalProperties: false
      required: [namespace, name, version, range, state]
      properties:
        namespace: {type: string}
        name: {type: string}
        version: {type: string}
        range: {type: string}
        state: {$ref: '#/components/schemas/State'}
    StateChange:
      description: "With no `state`, the state stays as it is."
      type: object
      additionalProperties: false
      properties:
        state: {type: string, enum: [active, deprecated, retired]}
        reason: {type: string}
        successor: {type: string, description: "The `namespace/name` to use instead."}
        pinned: {type: boolean}
        restore: {type: boolean, description: "In place of `state`: a zombie gets its earlier state back, and any other skill becomes active."}
        if_state: {$ref: '#/components/schemas/State'}
        dry_run: {type: boolean, description: The same as the URL parameter.}

    Usage:
      description: "Who called a skill in the last 30 days, and what went wrong, latest first."
      type: object
      additionalProperties: false
      required: [callers, errors]
      properties:
        callers: {type: array, items: {$ref: '#/components/schemas/CallerUsage'}}
        errors: {type: array, items: {$ref: '#/components/schemas/RecentError'}}
        truncated: {type: boolean, description: "True if there are more callers than the 5,000 rows listed."}

    CallerUsage:
      description: "One caller's calls to one version."
      type: object
      additionalProperties: false
      required: [caller, caller_name, version, calls, failures, refusals, last_used_at]
      properties:
        caller: {type: string, description: "The id of a token or of a provider's subject, or `anonymous`."}
        caller_name: {type: string}
        version: {type: string, description: "Empty if it is not known, as for an install."}
        calls: {type: integer}
        failures: {type: integer}
        refusals: {type: integer}
        last_used_at: {type: string, format: date-time}

    RecentError:
      description: "A skill's failures and refusals with one code."
      type: object
      additionalProperties: false
      required: [code, count, last_message, last_at]
      properties:
        code: {type: string}
        count: {type: integer}
        last_message: {type: string}
        last_stderr: {type: string, description: The end of what a script wrote there.}
        last_at: {type: string, format: date-time}

    Warning:
      description: The version that was called is on its way out.
      type: object
      additionalProperties: false
      required: [code, message]
      properties:
        code: {type: string, enum: [DEPRECATED, ZOMBIE, YANKED]}
        message: {type: string}
        successor: {type: string}

    Affected:
      description: "What relies on a skill or a version. It is only in the reply to deprecating, yanking or retiring."
      type: object
      additionalProperties: false
      required: [callers, dependents, schedules, bindings, toolsets, hooks, hidden]
      properties:
        callers: {type: array, items: {$ref: '#/components/schemas/CallerUsage'}}
        dependents: {type: array, items: {type: string}, description: "The skills that depend on it, fall back on it or name it as their successor."}
        schedules: {type: array, items: {type: string}}
        bindings: {type: array, items: {type: string}, description: The capabilities that are bound to it.}
        toolsets: {type: array, items: {type: string}}
        hooks: {type: array, items: {type: string}, description: The hooks that run it.}
        hidden: {type: object, additionalProperties: {type: integer}, description: "How many more the owner may not see, by list."}
        truncated: {type: boolean, description: True if there are more callers than are listed.}
    EndpointChange:
      description: Where a version is now served.
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {type: string}
    DiscoverRequest:
      description: A search.
      type: object
      additionalProperties: false
      properties:
        q: {type: string, maxLength: 4096, description: A request in words. An empty one browses.}
        limit: {type: integer, minimum: 1, maximum: 100, default: 8, description: How many results to give.}
        mode: {$ref: '#/components/schemas/Mode'}
        namespace: {type: string, description: "A namespace, or a pattern such as `finance.*`."}
        tag: {$ref: '#/components/schemas/List'}
        category: {type: string, description: A category.}
        capability: {type: string, description: A capability that the skill provides.}
        kind: {$ref: '#/components/schemas/Kind'}
        level: {$ref: '#/components/schemas/Level'}
        state: {$ref: '#/components/schemas/State'}
        permissions: {$ref: '#/components/schemas/List'}
        min_success_rate: {type: number, minimum: 0, maximum: 1, description: The lowest success rate.}
        max_p95_ms: {type: integer, minimum: 0, description: The highest 95th-percentile latency.}
        min_score: {type: number, minimum: 0, maximum: 1, description: The lowest score.}
        signed: {type: boolean, description: Whether the current version has a verified signature.}
        learned: {type: boolean, default: true, description: Whether to rank by what the hub has learned from use.}
        include: {$ref: '#/components/schemas/List'}
        collapse: {type: boolean, default: true, description: "Show hits with the same content as one, which lists the others in `copies`."}
        why: {type: string, description: "A skill, as `namespace/name`. The reply says where it ranks, or what removed it."}
        explain: {type: boolean, description: Say how each score was made.}
        format: {$ref: '#/components/schemas/ToolFormat'}
        toolset: {type: string, description: "Only the skills of this toolset, as `namespace/name`."}
    ToolFormat: {type: string, enum: [openai, openai-responses, anthropic, gemini, mcp]}
    Discovery:
      description: The reply to a search.
      type: object
      additionalProperties: false
      required: [mode, results]
      properties:
        mode: {$ref: '#/components/schemas/Mode'}
        results: {type: array, items: {$ref: '#/components/schemas/Hit'}}
        tools: {type: array, items: {type: object}, description: "With `format`, a tool definition for each result that has a `tool_name`, in order."}
        why: {$ref: '#/components/schemas/Why'}
    Why:
      description: Where one skill stands in a search, or what removed it.
      type: object
      additionalProperties: false
      required: [skill, outcome, message]
      properties:
        skill: {type: string}
        outcome:
          type: string
          enum: [shown, below_limit, no_match, low_score, filtered, copy, near_duplicate, retired, no_version, not_found]
          description: "A skill that the caller may not see is `not_found`."
        message: {type: string, description: The same in words.}
        rank: {type: integer, minimum: 1, description: "Its place, whatever the limit."}
        filters: {type: array, items: {type: string}, description: The fields of the request that removed it.}
        instead: {type: string, description: "The skill that displaced a copy or a near-duplicate, or the successor of a retired one."}
        score: {type: number, minimum: 0, maximum: 1}
        explanation: {$ref: '#/components/schemas/Explanation'}
    Hit:
      description: One skill that a search found.
      type: object
      additionalProperties: false
      required: [namespace, name, version, title, description, kind, state, endpoint, health, score]
      properties:
        namespace: {type: string}
        name: {type: string}
        version: {type: string}
        title: {type: string}
        description: {type: string}
        kind: {$ref: '#/components/schemas/Kind'}
        state: {$ref: '#/components/schemas/State'}
        state_reason: {type: string}
        successor: {type: string}
        endpoint: {type: string}
        health: {$ref: '#/components/schemas/Health'}
        score: {type: number, minimum: 0, maximum: 1, description: Relevance scaled by health. It means the same from query to query.}
        copies: {type: array, maxItems: 20, items: {type: string}, description: "Other hits with the same content, as `namespace/name`, best first."}
        more_copies: {type: integer, description: How many copies are not listed.}
        manifest: {type: object, description: With `include=manifest`.}
        usage: {type: string, description: "With `include=usage`: Markdown for the model."}
        suggested_params: {type: object, description: "With `include=params`: the values that the query supports."}
        explanation: {$ref: '#/components/schemas/Explanation'}
        tool_name: {type: string, description: "With `format`: its name in `tools`. Instructions cannot be called, so they have none."}
    Explanation:
      description: How a score was made. It is the relevance times every factor.
      type: object
      additionalProperties: false
      required: [relevance, words, matched, missed, factors]
      properties:
        relevance: {type: number}
        words: {type: number, description: The relevance that the matched words give alone.}
        meaning: {type: number, description: The relevance that embeddings give alone.}
        part: {type: string, description: The part of the query that the skill answers best.}
        matched: {type: array, items: {$ref: '#/components/schemas/MatchedWord'}}
        missed: {type: array, items: {type: string}}
        corrections: {type: array, items: {$ref: '#/components/schemas/Correction'}}
        factors: {type: array, items: {$ref: '#/components/schemas/Factor'}}
        truncated: {type: boolean, description: Set when matched or missed was cut to its first 32 words.}
    MatchedWord:
      type: object
      additionalProperties: false
      required: [word, fields, weight]
      properties:
        word: {type: string}
        fields: {type: array, items: {type: string}}
        weight: {type: number, description: Its share of all that matched.}
    Correction:
      description: A typo mended, or the start of a name completed.
      type: object
      additionalProperties: false
      required: [typed, read_as]
      properties:
        typed: {type: string}
        read_as: {type: string}
    Factor:
      type: object
      additionalProperties: false
      required: [name, value, reason]
      properties:
        name: {type: string}
        value: {type: number}
        reason: {type: string}
    Namespace:
      description: A group of skills with one owner.
      type: object
      additionalProperties: false
      required: [name, visibility, base_url, require_signature, trusts, notify_url]
      properties:
        name: {type: string}
        visibility: {$ref: '#/components/schemas/Visibility'}
        base_url: {type: string, description: Serves the skills that name no endpoint.}
        require_signature: {type: boolean}
        trusts: {type: array, items: {type: string}, description: Patterns of namespaces whose skills count as its own.}
        notify_url: {type: string, description: "Receives a Notice when a skill changes state, or soon will."}
        description: {type: string}
        contact: {type: string, description: How to reach its owner. All who see the namespace see this.}
    NamespaceChange:
      description: Only the fields given are set.
      type: object
      additionalProperties: false
      properties:
        visibility: {$ref: '#/components/schemas/Visibility'}
        base_url: {type: string}
        require_signature: {type: boolean}
        trusts: {type: array, items: {type: string}}
        notify_url: {type: string}
        description: {type: string, maxLength: 1000}
        contact: {type: string, maxLength: 200, description: How to reach its owner. All who see the namespace see this.}
    Storage:
      description: How much a namespace has published, and how much it may.
      type: object
      additionalProperties: false
      required: [used_bytes, quota_bytes]
      properties:
        used_bytes: {type: integer, format: int64, description: "Counts manifests, the files of packages, and plugins' archives."}
        quota_bytes: {type: integer, format: int64}
    StorageChange:
      description: Sets a namespace's quota.
      type: object
      additionalProperties: false
      required: [quota_bytes]
      properties:
        quota_bytes: {type: integer, format: int64, minimum: 1}
    ToolsetSettings:
      description: "Which skills one agent gets."
      type: object
      additionalProperties: false
      required: [skills]
      properties:
        description: {type: string, maxLength: 1024, description: Also what an MCP client is told about the set.}
        skills: {$ref: '#/components/schemas/List'}
        search: {type: boolean, description: "Give MCP clients the hub's four tools, confined to the set, in place of one tool for each skill."}
    Toolset:
      description: "A named set of skills, as one caller sees it."
      type: object
      additionalProperties: false
      required: [namespace, name, skills, url, updated_at]
      properties:
        namespace: {type: string}
        name: {type: string}
        description: {type: string}
        skills: {type: array, items: {type: string}, description: "Each is `namespace/name`, with `@range` if wanted, or a namespace pattern."}
        search: {type: boolean}
        hidden: {type: integer, description: "How many items are left out of `skills`, because the caller may not see them."}
        url: {type: string, description: The set's MCP endpoint.}
        updated_at: {type: string, format: date-time}
        members: {type: array, items: {$ref: '#/components/schemas/ToolsetMember'}, description: "The first 1,000. Lists leave them out."}
        tokens: {type: integer, description: About how many tokens the members' definitions cost a model.}
    ToolsetPage:
      description: "One part of a list."
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Toolset'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    ToolsetMember:
      description: "One skill of a toolset."
      type: object
      additionalProperties: false
      required: [skill, kind]
      properties:
        skill: {type: string}
        kind: {$ref: '#/components/schemas/Kind'}
        version: {type: string, description: The one that the set offers.}
        problem: {type: string, description: Why the set offers no version. Only the set's owner is shown such a member.}
        deprecated: {type: boolean}
        tool_name: {type: string, description: Instructions have none.}
        description: {type: string}
    ToolList:
      description: "One page of a toolset's definitions."
      type: object
      additionalProperties: false
      required: [tools, next_cursor]
      properties:
        tools: {type: array, items: {type: object}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    TokenRequest:
      description: A request for a token.
      type: object
      additionalProperties: false
      required: [name, scopes]
      properties:
        name: {type: string}
        scopes: {type: array, items: {$ref: '#/components/schemas/Scope'}, minItems: 1}
        namespaces: {type: array, items: {type: string}, description: "Patterns such as `finance.*`: where it may write, and which private namespaces it sees."}
        expires_in: {$ref: '#/components/schemas/Duration'}
        toolset: {type: string, description: "`namespace/name`. The token then finds and calls only that set, and may have only the scopes `invoke` and `read`."}
    Token:
      description: A bearer token.
      type: object
      additionalProperties: false
      required: [id, name, scopes, namespaces, created_at, expires_at]
      properties:
        id: {type: string}
        token: {type: string, description: "The secret, given only at creation."}
        name: {type: string}
        scopes: {type: array, items: {$ref: '#/components/schemas/Scope'}}
        namespaces: {type: array, items: {type: string}}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time, nullable: true}
        created_by: {type: string, description: "The id of the token or the provider's subject that made it. The admin token has none."}
        toolset: {type: string}
    Permissions:
      description: The allowlist that a manifest's permissions must match.
      type: object
      additionalProperties: false
      required: [allow]
      properties:
        allow: {type: array, items: {type: string}, description: "Permissions, or patterns such as `network:*`."}
    AuditEntry:
      description: "One write, or one refused publish."
      type: object
      additionalProperties: false
      required: [id, at, actor, actor_name, action, detail]
      properties:
        id: {type: integer, format: int64}
        at: {type: string, format: date-time}
        actor: {type: string, description: "A token's id, or `sweeper`."}
        actor_name: {type: string}
        action: {type: string}
        namespace: {type: string}
        skill: {type: string}
        version: {type: string}
        detail: {type: object, additionalProperties: true}
    UsageReport:
      description: Calls that did not go through the hub.
      type: object
      additionalProperties: false
      required: [calls]
      properties:
        calls: {type: array, items: {$ref: '#/components/schemas/ReportedCall'}, maxItems: 1000}
    ReportedCall:
      description: The outcome of one direct call.
      type: object
      additionalProperties: false
      required: [skill, status]
      properties:
        request_id: {type: string, description: "Makes a report safe to repeat: a caller's id counts once."}
        skill: {type: string, description: "`namespace/name`."}
        version: {type: string}
        status: {$ref: '#/components/schemas/Status'}
        code: {type: string}
        duration_ms: {type: number, minimum: 0}
        found_by: {type: string, maxLength: 4096, description: "The request, in words, that the skill was chosen for. A success teaches it to discovery."}
    UnmetSearch:
      description: The searches with the same words that led to no successful call and no install.
      type: object
      additionalProperties: false
      required: [query, count, callers, last_at]
      properties:
        query: {type: string, description: "The latest spelling, as the `redact` hooks left it."}
        count: {type: integer, description: How many searches there were.}
        callers: {type: integer, description: How many callers made them.}
        last_at: {type: string, format: date-time}
        top_skill: {type: string, description: The first hit of the latest search. Absent if it found nothing.}
    UnmetSearchPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/UnmetSearch'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    UsageReceipt:
      description: How many reported calls were new.
      type: object
      additionalProperties: false
      required: [accepted, duplicates]
      properties:
        accepted: {type: integer}
        duplicates: {type: integer}
    SweepRequest:
      description: How to run the sweeper.
      type: object
      additionalProperties: false
      properties:
        dry_run: {type: boolean, description: Change nothing.}
        as_of: {type: string, format: date-time, description: "Judge at this time. Needs `dry_run`."}
    Sweep:
      description: "What the sweeper changed, or would change."
      type: object
      additionalProperties: false
      required: [changes]
      properties:
        changes: {type: array, items: {$ref: '#/components/schemas/Transition'}}
    Transition:
      description: One skill's change of state.
      type: object
      additionalProperties: false
      required: [skill, from, to, reason]
      properties:
        skill: {type: string, description: "`namespace/name`."}
        from: {$ref: '#/components/schemas/State'}
        to: {$ref: '#/components/schemas/State'}
        reason: {type: string}
    Notice:
      description: "What a namespace's `notify_url` receives."
      type: object
      additionalProperties: false
      required: [event, skill, from, to, reason, at]
      properties:
        event: {type: string, enum: [skill_state_changed, skill_state_warning, upstream_changed]}
        change: {$ref: '#/components/schemas/UpstreamChange'}
        skill: {type: string, description: "`namespace/name`."}
        from: {$ref: '#/components/schemas/State'}
        to: {$ref: '#/components/schemas/State'}
        reason: {type: string}
        at: {type: string, format: date-time, description: "When the change was made or, in a warning, when it is due."}
    GatewayRequest:
      description: "Asks the hub to call a skill, or a capability's provider."
      type: object
      additionalProperties: false
      properties:
        request_id: {type: string, description: "Makes a repeat safe: a skill that is not idempotent runs once for it."}
        trace_id: {type: string, description: "Reaches the skill as `context.trace_id`."}
        params: {nullable: true, description: "Must fit the skill's input schema."}
        context: {type: object, additionalProperties: true, description: "Reaches the skill. Its `user_id` keeps a user on one side of a canary."}
        timeout_ms: {type: integer, description: "One deadline for all tiers. It never lengthens a skill's own."}
        namespaces: {$ref: '#/components/schemas/List'}
        fallback: {type: string, enum: [prompt], description: "Ends the fallback chain with a prompt, even if the manifest has none."}
        found_by: {type: string, maxLength: 4096, description: "The request, in words, that the skill was chosen for. A success teaches it to discovery."}
    GatewayReply:
      description: "The gateway's only answer, whatever its HTTP status. It is also the state of a task."
      type: object
      additionalProperties: false
      required: [status]
      properties:
        request_id: {type: string}
        trace_id: {type: string}
        status: {$ref: '#/components/schemas/Status'}
        result: {nullable: true, description: "With `ok`: fits the skill's output schema."}
        code: {type: string, description: "One of the hub's codes, or the skill's own."}
        message: {type: string}
        task_id: {type: string}
        progress_url: {type: string}
        progress: {type: number, minimum: 0, maximum: 1}
        content: {description: "An imported tool's list of MCP content blocks, such as images, or a service's binary reply as one block."}
        upstream_status: {type: integer, description: "The HTTP status with which an imported tool's server refused the call."}
        served_by: {$ref: '#/components/schemas/ServedBy'}
        attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}, description: "The tiers that were tried, if the first one failed."}
        prompt: {type: string, description: "With `FALLBACK_PROMPT`: for the agent to act on alone."}
        errors: {type: array, items: {$ref: '#/components/schemas/Fault'}}
        successor: {type: string}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
        replayed: {type: boolean, description: "True for the stored outcome of an earlier request."}
        cached: {type: boolean, description: True for a result from a cache hook.}
        stale: {type: boolean, description: True if that result stands in for a failure.}
    ServedBy:
      description: "One tier of a call. Tier 1 is the skill that was asked for, and tier 2 its first fallback step. A prompt is served by the skill that wrote it."
      type: object
      additionalProperties: false
      required: [skill, version, tier]
      properties:
        skill: {type: string}
        version: {type: string}
        tier: {type: integer}
    Attempt:
      description: "How one tier ended."
      type: object
      additionalProperties: false
      required: [skill, version, tier, status, duration_ms]
      properties:
        skill: {type: string}
        version: {type: string}
        tier: {type: integer}
        status: {$ref: '#/components/schemas/Status'}
        code: {type: string}
        duration_ms: {type: number}
    Call:
      description: "One row of the call log. A task has a second one for its end."
      type: object
      additionalProperties: false
      required: [id, at, request_id, trace_id, caller, caller_name, skill, version, status, http_status, duration_ms, attempts]
      properties:
        id: {type: integer, format: int64}
        at: {type: string, format: date-time}
        request_id: {type: string}
        trace_id: {type: string}
        caller: {type: string}
        caller_name: {type: string}
        skill: {type: string}
        version: {type: string}
        status: {$ref: '#/components/schemas/Status'}
        code: {type: string}
        http_status: {type: integer}
        duration_ms: {type: number}
        replayed: {type: boolean}
        attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}}
        message: {type: string, description: "The start of a failure's message, after redaction."}
        hook: {type: string, description: "The hook that stopped the call."}
        params: {nullable: true, description: "Kept only by a hub started with `--log-params`."}
    RolloutChange:
      description: "Sends a share of the calls that name no version to a canary. 100 promotes it."
      type: object
      additionalProperties: false
      required: [version, percent]
      properties:
        version: {type: string}
        percent: {type: integer}
    Rollout:
      description: "A canary under way, with the evidence so far."
      type: object
      additionalProperties: false
      required: [version, percent, since, calls, failures, current_calls, current_failures]
      properties:
        version: {type: string}
        percent: {type: integer}
        since: {type: string, format: date-time}
        calls: {type: integer, format: int64}
        failures: {type: integer, format: int64}
        current_calls: {type: integer, format: int64}
        current_failures: {type: integer, format: int64}
    Binding:
      description: "An admin's choice of provider for a capability."
      type: object
      additionalProperties: false
      required: [skill]
      properties:
        name: {type: string}
        skill: {type: string, description: "`namespace/name`, with `@range` if wanted."}
    KeyRequest:
      description: "Adds a publisher's key to a namespace."
      type: object
      additionalProperties: false
      required: [public_key]
      properties:
        public_key: {type: string, description: "The line in an OpenSSH .pub file."}
    Key:
      description: "A publisher's key, which may sign a namespace's skills until it is revoked."
      type: object
      additionalProperties: false
      required: [id, fingerprint, public_key, created_at, revoked_at]
      properties:
        id: {type: string}
        fingerprint: {type: string, description: "As `ssh-keygen -l` shows it."}
        public_key: {type: string}
        created_at: {type: string, format: date-time}
        revoked_at: {type: string, format: date-time, nullable: true}
    Signature:
      description: "Says who signed a version."
      type: object
      additionalProperties: false
      required: [fingerprint, verified]
      properties:
        fingerprint: {type: string}
        verified: {type: boolean, description: "False once the key is revoked."}
    Rekey:
      description: "The outcome of re-encrypting the stored secrets."
      type: object
      additionalProperties: false
      required: [reencrypted, unchanged, unreadable]
      properties:
        reencrypted: {type: integer}
        unchanged: {type: integer, description: "Counts the secrets that were under the first key already."}
        unreadable: {type: array, items: {$ref: '#/components/schemas/StoredSecret'}, description: "Those that no key of the hub decrypts."}
    StoredSecret:
      description: "Names a credential or, with no origin, a namespace's signing secret."
      type: object
      additionalProperties: false
      required: [namespace]
      properties:
        namespace: {type: string}
        origin: {type: string}
    VectorPrune:
      description: "The outcome of deleting the vectors of old models."
      type: object
      additionalProperties: false
      required: [dry_run, models]
      properties:
        dry_run: {type: boolean}
        models: {type: array, items: {$ref: '#/components/schemas/ModelVectors'}}
    ModelVectors:
      description: "What was stored for one embedding model."
      type: object
      additionalProperties: false
      required: [model, vectors, bytes, in_use]
      properties:
        model: {type: string}
        vectors: {type: integer}
        bytes: {type: integer}
        in_use: {type: boolean, description: "True if a replica has run the model in the last hour. Its vectors are kept."}
    CredentialRequest:
      description: "Stores a header, a query key or an OAuth client, for a namespace's requests to one origin."
      type: object
      additionalProperties: false
      required: [origin]
      properties:
        origin: {type: string, description: "A scheme, a host and perhaps a port."}
        header: {type: string, description: "`Authorization` if left out."}
        query: {type: string, description: "A key of the URL's query, in place of `header`."}
        value: {type: string}
        oauth: {$ref: '#/components/schemas/OAuthClient'}
    OAuthClient:
      description: "Gets access tokens by the client credentials grant. It is given in place of `header`, `query` and `value`."
      type: object
      additionalProperties: false
      required: [token_url, client_id, client_secret]
      properties:
        token_url: {type: string}
        client_id: {type: string}
        client_secret: {type: string}
        scopes: {type: array, items: {type: string}}
    Credential:
      description: "A stored header, query key or OAuth client. Its value is never shown."
      type: object
      additionalProperties: false
      required: [origin, header, updated_at]
      properties:
        origin: {type: string}
        header: {type: string}
        query: {type: string}
        oauth: {type: boolean}
        updated_at: {type: string, format: date-time}
    SigningSecret:
      description: "Lets a namespace's skills verify that a call came from the hub, as Standard Webhooks describes."
      type: object
      additionalProperties: false
      required: [secret]
      properties:
        secret: {type: string}
    CallPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Call'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    BindingPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Binding'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    KeyPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Key'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    CredentialPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Credential'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    File:
      description: "One file of a package."
      type: object
      additionalProperties: false
      required: [path, size, sha256, executable]
      properties:
        path: {type: string, description: "Relative to the package's root, with \"/\" between its parts."}
        size: {type: integer, format: int64}
        sha256: {type: string, description: "The hash of the content, in hex."}
        executable: {type: boolean}
    Finding:
      description: "One thing that the scan of a package turned up. It never quotes a secret."
      type: object
      additionalProperties: false
      required: [rule, severity, file, line, message]
      properties:
        rule: {type: string}
        severity: {type: string, enum: [notice, severe]}
        file: {type: string}
        line: {type: integer}
        message: {type: string}
    Hook:
      description: "An action that the hub takes at an event, when a condition holds."
      type: object
      additionalProperties: false
      required: [event, action]
      properties:
        name: {type: string}
        event: {type: string, enum: [on_task_start, before_skill_call, after_skill_call, on_error, on_task_end, approval_requested, on_message, before_model_call, after_model_call, skill_published, skill_state_changed, rollout_ended]}
        priority: {type: integer, description: "Orders the hooks of one step, lowest first."}
        when: {type: string, description: "A CEL condition. With none, the hook always acts."}
        action: {$ref: '#/components/schemas/Action'}
        ignore_errors: {type: boolean, description: "Lets a call go on when this hook is a guard, and broken."}
        namespaces: {$ref: '#/components/schemas/List'}
        plugin: {type: string, description: "The plugin version that provides it. The hub sets it."}
        secret: {type: string, description: "Signs its webhooks. The hub sets it, and lists leave it out."}
        last_failure: {$ref: '#/components/schemas/HookFailure'}
    HookFailure:
      description: "The latest failure of a hook's condition or action, since the hook was saved. The hub sets it."
      type: object
      additionalProperties: false
      required: [at, message]
      properties:
        at: {type: string, format: date-time}
        message: {type: string}
    HookPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Hook'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    Action:
      description: "What a hook does. Each type takes only its own fields."
      type: object
      additionalProperties: false
      required: [type]
      properties:
        type: {type: string, enum: [deny, approve, quota, set, redact, cache, webhook, script]}
        message: {type: string, description: "Tells the caller why, for deny, approve and quota."}
        expires_in: {$ref: '#/components/schemas/Duration'}
        limit: {type: integer, description: "How many calls a quota allows in each Window."}
        window: {$ref: '#/components/schemas/Duration'}
        key: {type: string, description: "A CEL expression that names whose quota it is. The default is caller.id."}
        params: {type: object, description: "Holds the values that set puts in the params."}
        context: {type: object, description: "Holds the values that set puts in the context."}
        compute: {type: object, additionalProperties: {type: string}, description: "Holds CEL expressions for set, under \"params.NAME\" or \"context.NAME\"."}
        fields: {type: array, items: {type: string}, description: "Names what redact hides, at any depth: \"ssn\", or \"card.number\"."}
        patterns: {type: array, items: {type: string}, description: "Holds regular expressions whose matches redact hides."}
        replacement: {type: string, description: "Stands in for what is hidden."}
        ttl: {$ref: '#/components/schemas/Duration'}
        stale_if_error: {$ref: '#/components/schemas/Duration'}
        url: {type: string}
        skill: {type: string, description: "The script skill to run, as \"namespace/name@range\"."}
        entry: {type: string, description: "The file to run instead, in a plugin."}
        function: {type: string, description: "The function of entry to call, for a hook that was written with @agent.hook."}
        blocking: {type: boolean, description: "Makes the call wait for a webhook's or a script's verdict."}
        timeout_ms: {type: integer, description: "How long a blocking hook may take."}
    Event:
      description: "What a condition sees, what a webhook receives, and a script's params."
      type: object
      additionalProperties: false
      required: [event, hook, at, caller]
      properties:
        event: {type: string, enum: [on_task_start, before_skill_call, after_skill_call, on_error, on_task_end, approval_requested, on_message, before_model_call, after_model_call, skill_published, skill_state_changed, rollout_ended]}
        hook: {type: string}
        at: {type: string, format: date-time}
        request_id: {type: string}
        task_id: {type: string}
        tier: {type: integer, description: "Counts from 1, for a call through the gateway."}
        skill: {$ref: '#/components/schemas/EventSkill'}
        caller: {$ref: '#/components/schemas/EventCaller'}
        params: {nullable: true, description: "Holds a call's params or, for the registry's events, the details."}
        context: {type: object}
        result: {nullable: true}
        error: {$ref: '#/components/schemas/EventFailure'}
    EventSkill:
      description: "The version that an event is about."
      type: object
      additionalProperties: false
      required: [id, namespace, name, version, kind, category, level, idempotent]
      properties:
        id: {type: string, description: "\"namespace/name\"."}
        namespace: {type: string}
        name: {type: string}
        version: {type: string}
        kind: {$ref: '#/components/schemas/Kind'}
        category: {type: string}
        level: {type: integer}
        idempotent: {type: boolean}
        tags: {type: array, items: {type: string}}
        permissions: {type: array, items: {type: string}}
    EventCaller:
      description: "Who caused an event."
      type: object
      additionalProperties: false
      required: [id, name]
      properties:
        id: {type: string}
        name: {type: string}
        scopes: {type: array, items: {$ref: '#/components/schemas/Scope'}}
        namespaces: {type: array, items: {type: string}}
        toolset: {type: string, description: The set that the call is confined to. A call to a member's dependency or fallback has none.}
    EventFailure:
      description: "How a call went wrong."
      type: object
      additionalProperties: false
      required: [code, message]
      properties:
        code: {type: string}
        message: {type: string}
    EventRequest:
      description: "A step of an agent's own loop."
      type: object
      additionalProperties: false
      properties:
        params: {nullable: true}
        context: {type: object}
    Verdict:
      description: "Answers an agent's event. A blocking webhook or script answers with one too."
      type: object
      additionalProperties: false
      required: [verdict]
      properties:
        verdict: {type: string, enum: [allow, deny]}
        code: {type: string, description: "DENIED, QUOTA_EXCEEDED or HOOK_FAILED, with the verdict deny."}
        hook: {type: string}
        message: {type: string}
        params: {nullable: true, description: "And Context are as the hooks left them."}
        context: {type: object}
        result: {nullable: true, description: "Lets a blocking hook replace a skill's result."}
    Approval:
      description: "A parked call, exactly as it will be made."
      type: object
      additionalProperties: false
      required: [task_id, state, skill, version, caller, caller_name, params, context, hook, created_at, expires_at]
      properties:
        task_id: {type: string}
        state: {type: string, enum: [pending, approved, rejected, expired]}
        skill: {type: string}
        version: {type: string}
        caller: {type: string}
        caller_name: {type: string}
        params: {nullable: true}
        context: {type: object}
        omitted: {type: boolean, description: "True if a list left out the params and context of a call over 64 KiB. Get the approval by its id to see them."}
        hook: {type: string, description: "Names the hook that parked it, and Message is that hook's."}
        message: {type: string}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
        decided_by: {type: string, description: "The name of whoever approved or rejected it."}
        reason: {type: string}
        outcome: {$ref: '#/components/schemas/ApprovalOutcome'}

    ApprovalOutcome:
      description: "What became of an approved call. Its result is for the caller alone."
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {$ref: '#/components/schemas/Status'}
        code: {type: string}
        message: {type: string}
    Task:
      description: "A call that ran on after its reply, or was parked for approval. Get it by its id for its outcome."
      type: object
      additionalProperties: false
      required: [task_id, skill, version, status, created_at]
      properties:
        task_id: {type: string}
        skill: {type: string}
        version: {type: string}
        status: {type: string, description: "As in its reply: `in_progress` until it ends."}
        created_at: {type: string, format: date-time, description: "Starts again when a parked call is decided."}
    TaskPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Task'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    ApprovalPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Approval'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    Decision:
      description: "Settles a parked call."
      type: object
      additionalProperties: false
      required: [decision]
      properties:
        decision: {type: string, enum: [approve, reject]}
        reason: {type: string, description: "Audited, and a rejected caller reads it."}
    Trust:
      description: "How much of its runner's machine one version of a script may touch."
      type: object
      additionalProperties: false
      required: [level]
      properties:
        level: {type: string, enum: [sandboxed, writable, subprocess], description: "Empty or \"sandboxed\" until an admin grants more."}
        folders: {type: array, items: {type: string}, description: "Names those of the runner's writable folders that the level \"writable\" opens."}
    Schedule:
      description: "Calls a skill on time, with its creator's rights."
      type: object
      additionalProperties: false
      required: [cron, skill]
      properties:
        name: {type: string}
        cron: {type: string, description: "Has five fields, or is like \"@every 90s\"."}
        timezone: {type: string, description: "An IANA name. The default is the hub's."}
        skill: {type: string, description: "\"namespace/name\", with \"@range\" if wanted."}
        params: {nullable: true, description: "May hold dates relative to the tick, such as \"{{yesterday}}\"."}
        context: {type: object}
        coalesce: {type: boolean, description: "Makes one run of all the ticks that were missed. The default is true."}
        misfire_grace_time: {oneOf: [{type: number}, {type: string}], description: "How many seconds late a tick may be noticed. The default is 300."}
        max_instances: {type: integer, description: "How many of its runs may go at once. The default is 1."}
        retries: {type: integer, description: "How often a failed run is tried again, where that is safe."}
        notify: {oneOf: [{type: string}, {$ref: '#/components/schemas/Notify'}]}
        state: {type: string, enum: [active, paused, stopped], description: "And the fields after it are set by the hub."}
        state_reason: {type: string}
        creator: {type: string}
        creator_name: {type: string}
        plugin: {type: string}
        next_runs: {type: array, items: {type: string, format: date-time}, description: "Previews the coming ticks, in the schedule's time zone."}
        secret: {type: string, description: "Signs its notifications. Lists leave it out."}
    SchedulePage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Schedule'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    Notify:
      description: "The webhook that hears how each run ended. A bare URL means the same as {\"url\": URL}."
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {type: string}
        'on': {type: string, enum: [always, success, failure], description: "Says which runs it hears of. The default is always."}
    Run:
      description: "What became of one tick of a schedule."
      type: object
      additionalProperties: false
      required: [run_id, schedule, scheduled_at, status, attempts]
      properties:
        run_id: {type: string, description: "The same over retries, so a skill can use it as its idempotency key."}
        schedule: {type: string}
        scheduled_at: {type: string, format: date-time}
        status: {type: string, enum: [queued, running, succeeded, failed, unknown, missed, skipped]}
        manual: {type: boolean, description: "True for a run that somebody asked for."}
        coalesced: {type: integer, description: "Counts the earlier ticks that this one stands for."}
        attempts: {type: integer}
        request_id: {type: string, description: "The last attempt's, for the call log."}
        task_id: {type: string}
        started_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
        result: {nullable: true}
        code: {type: string}
        message: {type: string}
    RunPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Run'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    Plugin:
      description: "A package of skills, hooks and schedules that switch together."
      type: object
      additionalProperties: false
      required: [namespace, name, active, versions]
      properties:
        namespace: {type: string}
        name: {type: string}
        active: {type: string, description: "The version in force, or empty."}
        previous: {type: string, description: "The version that was in force before it, to roll back to."}
        reach: {type: array, items: {type: string}, description: "Holds patterns of the namespaces that its hooks reach."}
        versions: {type: array, items: {$ref: '#/components/schemas/PluginVersion'}, description: "Holds those that were staged, highest first."}
    SourceSettings:
      description: "Where a team's tools already live, and how the hub follows them."
      type: object
      additionalProperties: false
      required: [type]
      properties:
        type: {type: string, description: "`mcp`, `openapi`, `git` or `hub`. The last two refuse `document`, `base_url`, `trust_annotations`, `timeout_ms` and `overrides`."}
        url: {type: string, description: "The MCP endpoint, the OpenAPI document, the repository with an optional `#ref`, or another hub's `/s/{namespace}`."}
        document: {type: string, description: "An OpenAPI document's text, of up to 32 MiB, in place of `url`. Replies leave it out."}
        base_url: {type: string, description: "Overrides the document's `servers`."}
        include: {type: array, items: {type: string}, description: "Patterns with `*` and `?` over the source's own names; for OpenAPI also `tag:NAME` and `method:GET`."}
        exclude: {type: array, items: {type: string}, description: "As `include`, and wins over it."}
        interval: {description: "The time between syncs, such as `1h` (the default). `0` syncs only on request."}
        review: {type: boolean, description: "After the first import, hold each new or changed definition until an admin releases it."}
        trust_annotations: {type: boolean, description: "Believe an MCP server's `readOnlyHint`, `idempotentHint` and `destructiveHint`."}
        timeout_ms: {type: integer, description: "For each call. The default is 30,000."}
        overrides: {type: object, additionalProperties: true, description: "Manifest fields for each tool, under the source's own name for it."}
        pinned: {type: boolean, description: "Keeps the sweeper from all its skills. Only an admin can change it."}
    Source:
      description: "A place whose tools the hub follows as skills."
      type: object
      additionalProperties: false
      required: [namespace, name, type, skills]
      properties:
        namespace: {type: string}
        name: {type: string}
        type: {type: string}
        url: {type: string}
        document: {type: string}
        base_url: {type: string}
        include: {type: array, items: {type: string}}
        exclude: {type: array, items: {type: string}}
        interval: {example: 1h0m0s}
        review: {type: boolean}
        trust_annotations: {type: boolean}
        timeout_ms: {type: integer}
        overrides: {type: object, additionalProperties: true}
        pinned: {type: boolean}
        skills: {type: integer, description: "Counts its skills that are not retired."}
        last_sync: {$ref: '#/components/schemas/SyncOutcome'}
        next_sync_at: {type: string, format: date-time}
        drift: {type: array, items: {$ref: '#/components/schemas/Drift'}, description: "Only `getSource` gives it."}
    Drift:
      description: "Counts an imported skill's results that did not fit its output schema. They were passed on all the same."
      type: object
      additionalProperties: false
      required: [skill, calls, example, last_at]
      properties:
        skill: {type: string}
        calls: {type: integer, format: int64}
        example: {type: string, description: "The rule and the place of the last misfit, and no value."}
        last_at: {type: string, format: date-time}
    SourcePage:
      description: "One part of a list."
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Source'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    SyncOutcome:
      description: "How a sync ended."
      type: object
      additionalProperties: false
      required: [at, ok]
      properties:
        at: {type: string, format: date-time}
        ok: {type: boolean}
        reason: {type: string, description: "Why it failed."}
        message: {type: string, description: "Why it failed, in words, or why the listing was incomplete."}
        counts: {type: object, additionalProperties: {type: integer}, description: "The number of tools for each action."}
        changes: {type: array, items: {$ref: '#/components/schemas/SourceChange'}, description: "Up to 1,000 tools that were not unchanged. Only `getSource` gives them."}
    Sync:
      description: "What a write did to a source's skills or, in a dry run, would do."
      type: object
      additionalProperties: false
      required: [source, changes]
      properties:
        source: {$ref: '#/components/schemas/Source'}
        changes: {type: array, items: {$ref: '#/components/schemas/SourceChange'}}
    SourceChange:
      description: "What a sync did with one tool."
      type: object
      additionalProperties: false
      required: [upstream, skill, action, version, reason]
      properties:
        upstream: {type: string, description: "The source's own name for the tool."}
        skill: {type: string, description: "`namespace/name`, or empty for a tool that was never imported."}
        action: {type: string, enum: [published, unchanged, held, deprecated, skipped]}
        version: {type: string}
        reason: {type: string, description: "Says why, and holds any warnings."}
    UpstreamChange:
      description: "How an imported tool changed."
      type: object
      additionalProperties: false
      required: [version]
      properties:
        version: {type: string}
        level: {type: string, enum: [patch, minor, major], description: "A new tool has none."}
        held: {type: boolean}
        differences: {type: array, items: {$ref: '#/components/schemas/Fault'}, description: "What a major change breaks, or what a minor one may."}
        callers: {type: array, items: {$ref: '#/components/schemas/AffectedCaller'}, description: "Who called the skill lately, if there are differences."}
    AffectedCaller:
      description: "A token, or someone who signed in."
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {type: string}
        name: {type: string}
    PluginPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Plugin'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    PluginVersion:
      description: "One staged version of a plugin."
      type: object
      additionalProperties: false
      required: [namespace, name, version, digest, staged_at, skills, hooks, jobs, findings]
      properties:
        namespace: {type: string}
        name: {type: string}
        version: {type: string}
        description: {type: string}
        digest: {type: string}
        staged_at: {type: string, format: date-time}
        signature: {$ref: '#/components/schemas/Signature'}
        signature_file: {type: string, description: "The SSH signature file, for checking without the hub."}
        requires: {type: object, additionalProperties: {type: string}, description: "Holds a range for each other plugin, and for \"hub\"."}
        permissions: {type: array, items: {type: string}}
        skills: {type: array, items: {type: string}, description: "Holds \"namespace/name@version\" for each skill that it provides."}
        hooks: {type: array, items: {$ref: '#/components/schemas/Hook'}, description: "And Jobs are there for an admin to read before activating them."}
        jobs: {type: array, items: {$ref: '#/components/schemas/Schedule'}}
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        warnings: {type: array, items: {$ref: '#/components/schemas/Fault'}, description: "And Created are only in the reply to staging."}
        created: {type: boolean}
    Activation:
      description: "Puts one version of a plugin in force."
      type: object
      additionalProperties: false
      required: [version]
      properties:
        version: {type: string}
        namespaces: {$ref: '#/components/schemas/List'}
        accept_findings: {type: boolean, description: "Activates a version whose scan found something severe."}
    Probe:
      description: The reply to a liveness or readiness check.
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {type: string}
    SkillPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Skill'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    VersionPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Version'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    DependentPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Dependent'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    NamespacePage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Namespace'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    TokenPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Token'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    AuditPage:
      description: One part of a list.
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    Problem:
      description: "A refusal, in the form of RFC 9457."
      type: object
      additionalProperties: false
      required: [title, status, code, detail, errors]
      properties:
        title: {type: string}
        status: {type: integer}
        code: {$ref: '#/components/schemas/Code'}
        detail: {type: string}
        errors: {type: array, items: {$ref: '#/components/schemas/Fault'}, description: Every fault that was found.}
        reason: {type: string, description: "Why a skill was retired, or why a smoke invoke failed: blocked_address, unreachable, timeout, unauthorized, not_found, not_protocol, accepted_invalid_params, bad_output or skill_error."}
        successor: {type: string, description: What replaces a retired skill.}
        request_id: {type: string}
    Fault:
      description: "One thing that is wrong with an input, or a warning about it."
      type: object
      additionalProperties: false
      required: [pointer, code, message]
      properties:
        pointer: {type: string, description: "A JSON Pointer into the body, or `/name` for a URL parameter."}
        code: {type: string}
        message: {type: string, description: "Names the value, the rule and the fix."}
        file: {type: string, description: The file of a package that it is in.}
        line: {type: integer}
    Code:
      description: The stable name of a kind of refusal.
      type: string
      enum:
        - MALFORMED
        - UNAUTHORIZED
        - FORBIDDEN
        - NOT_FOUND
        - NO_MATCHING_VERSION
        - METHOD_NOT_ALLOWED
        - CONFLICT
        - VERSION_EXISTS
        - SKILL_RETIRED
        - TOO_LARGE
        - INVALID_REQUEST
        - INVALID_MANIFEST
        - ENDPOINT_REQUIRED
        - PERMISSION_NOT_ALLOWED
        - DEPENDENCY_UNRESOLVED
        - BREAKING_CHANGE
        - SMOKE_FAILED
        - SMOKE_WOULD_ACT
        - RATE_LIMITED
        - INTERNAL
        - UNAVAILABLE
        - INVALID_PARAM
        - SKILL_TIMEOUT
        - SIGNATURE_INVALID
        - NO_PROVIDER
        - REQUEST_ID_REUSED
        - DEPTH_EXCEEDED
        - SKILL_BUSY
        - SKILL_UNREACHABLE
        - CIRCUIT_OPEN
        - BAD_REPLY
        - BAD_OUTPUT
        - OUTCOME_UNKNOWN
        - FALLBACK_PROMPT
        - SKILL_REFUSED
        - DENIED
        - QUOTA_EXCEEDED
        - HOOK_FAILED
        - APPROVAL_EXPIRED
        - INVALID_PLUGIN
        - SOURCE_FAILED
        - UPSTREAM_CHANGED
        - UPSTREAM_REFUSED
        - TOOL_ERROR
        - INPUT_REQUIRED
        - PRECONDITION_FAILED
        - INVALID_PACKAGE
        - VERSION_HELD
        - NOT_INVOKABLE
    ManifestDocument:
      description: A manifest. `/v1/manifest.schema.json` has its full schema.
      type: object
      additionalProperties: true
    Level:
      description: 1 with no dependencies, 2 if all of them are level 1, else 3.
      type: integer
      minimum: 1
      maximum: 3
    List:
      description: An array of words, or one string with commas.
      oneOf: [{type: array, items: {type: string}}, {type: string}]
    Duration:
      description: A length of time such as `90s`, `60d` or `1d12h`, or a number of seconds.
      oneOf: [{type: string}, {type: number, minimum: 0}]
    Kind: {type: string, enum: [endpoint, instructions, script, mcp, openapi]}
    State: {type: string, enum: [active, deprecated, zombie, retired]}
    Mode: {type: string, enum: [lexical, hybrid]}
    Status: {type: string, enum: [ok, error, timeout, in_progress]}
    Scope: {type: string, enum: [read, publish, invoke, approve, admin]}
    Visibility: {type: string, enum: [public, private]}
