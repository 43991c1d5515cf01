version: "2"

run:
  build-tags: [chaos, e2e]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - revive
    - sloglint
    - testifylint
    - thelper
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    gosec:
      excludes:
        - G104 # errcheck does this
        - G115 # flags every integer conversion, bounded or not
        - G117 # a secret is in a wire type so that its owner can be shown it
        - G304 # a command-line tool opens the files that it is given
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [require-error] # a table's other rows are still worth checking
    usetesting:
      os-mkdir-temp: false # t.TempDir can be too long for a socket's address
    thelper:
      tb: {name: false}

    # The layers. A package may import the contract, the rules, its own layer and
    # the one below it. Only the wiring, cmd/ and internal/hub, may import anything.
    # Entries are prefixes, unless they end in $.
    depguard:
      rules:
        contract:
          list-mode: lax
          files: ["**/api/*.go", "!$test"]
          deny:
            - {pkg: skillshub/, desc: "the contract imports nothing of ours"}
        rules:
          list-mode: lax
          files:
            - "**/internal/access/**"
            - "**/internal/bundle/**"
            - "**/internal/document/**"
            - "**/internal/cron/**"
            - "**/internal/health/**"
            - "**/internal/hookrule/**"
            - "**/internal/manifest/**"
            - "**/internal/markdown/**"
            - "**/internal/page/**"
            - "**/internal/pluginfile/**"
            - "**/internal/schema/**"
            - "**/internal/search/**"
            - "**/internal/room/**"
            - "**/internal/scan/**"
            - "**/internal/signature/**"
            - "**/internal/skillfile/**"
            - "**/internal/skill/**"
            - "**/internal/suggest/**"
            - "**/internal/tooldef/**"
            - "!$test"
          allow:
            - skillshub/api
            - skillshub/internal/access
            - skillshub/internal/bundle
            - skillshub/internal/document
            - skillshub/internal/cron
            - skillshub/internal/health
            - skillshub/internal/hookrule
            - skillshub/internal/manifest
            - skillshub/internal/markdown
            - skillshub/internal/page
            - skillshub/internal/pluginfile
            - skillshub/internal/schema
            - skillshub/internal/search
            - skillshub/internal/room
            - skillshub/internal/scan
            - skillshub/internal/signature
            - skillshub/internal/skillfile
            - skillshub/internal/skill$
            - skillshub/internal/suggest
            - skillshub/internal/tooldef
          deny:
            - {pkg: skillshub/, desc: "rules import only the contract and each other"}
            - {pkg: github.com/jackc/pgx, desc: "SQL belongs in internal/postgres"}
            - {pkg: database/sql, desc: "SQL belongs in internal/postgres"}
            - {pkg: net/http$, desc: "rules do no I/O"}
            - {pkg: os/exec, desc: "rules do no I/O"}
        adapters:
          list-mode: lax
          files:
            - "**/internal/embedding/**"
            - "**/internal/localpg/**"
            - "**/internal/postgres/**"
            - "**/internal/sandbox/**"
            - "**/internal/skillcall/**"
            - "**/internal/sso/**"
            - "!$test"
          allow:
            - skillshub/api
            - skillshub/internal/access
            - skillshub/internal/bundle
            - skillshub/internal/document
            - skillshub/internal/cron
            - skillshub/internal/health
            - skillshub/internal/hookrule
            - skillshub/internal/manifest
            - skillshub/internal/markdown
            - skillshub/internal/page
            - skillshub/internal/pluginfile
            - skillshub/internal/schema
            - skillshub/internal/search
            - skillshub/internal/room
            - skillshub/internal/scan
            - skillshub/internal/signature
            - skillshub/internal/skillfile
            - skillshub/internal/skill$
            - skillshub/internal/suggest
            - skillshub/internal/tooldef
            - skillshub/internal/embedding
            - skillshub/internal/localpg
            - skillshub/internal/postgres
            - skillshub/internal/skillcall
            - skillshub/internal/sso
            - skillshub/internal/sandbox
            - skillshub/migrations
          deny:
            - {pkg: skillshub/, desc: "adapters know nothing of services, fronts or wiring"}
        services:
          list-mode: lax
          files:
            - "**/internal/auth/**"
            - "**/internal/catalog/**"
            - "**/internal/gateway/**"
            - "**/internal/lifecycle/**"
            - "**/internal/meaning/**"
            - "**/internal/registry/**"
            - "**/internal/hook/**"
            - "**/internal/plugin/**"
            - "**/internal/schedule/**"
            - "**/internal/shelf/**"
            - "**/internal/smoke/**"
            - "**/internal/vault/**"
            - "!$test"
          allow:
            - skillshub/api
            - skillshub/internal/access
            - skillshub/internal/bundle
            - skillshub/internal/document
            - skillshub/internal/cron
            - skillshub/internal/health
            - skillshub/internal/hookrule
            - skillshub/internal/manifest
            - skillshub/internal/markdown
            - skillshub/internal/page
            - skillshub/internal/pluginfile
            - skillshub/internal/schema
            - skillshub/internal/search
            - skillshub/internal/room
            - skillshub/internal/scan
            - skillshub/internal/signature
            - skillshub/internal/skillfile
            - skillshub/internal/skill$
            - skillshub/internal/suggest
            - skillshub/internal/tooldef
            - skillshub/internal/embedding
            - skillshub/internal/localpg
            - skillshub/internal/postgres
            - skillshub/internal/skillcall
            - skillshub/internal/sso
            - skillshub/internal/auth
            - skillshub/internal/catalog
            - skillshub/internal/gateway
            - skillshub/internal/lifecycle
            - skillshub/internal/logging
            - skillshub/internal/metrics
            - skillshub/internal/registry
            - skillshub/internal/hook$
            - skillshub/internal/plugin
            - skillshub/internal/schedule
            - skillshub/internal/shelf
            - skillshub/internal/smoke
            - skillshub/internal/vault
          deny:
            - {pkg: skillshub/, desc: "services know nothing of fronts or wiring"}
        fronts:
          list-mode: lax
          files:
            - "**/internal/cli/**"
            - "**/internal/httpapi/**"
            - "**/internal/clawhub/**"
            - "**/internal/front/**"
            - "**/internal/install/**"
            - "**/internal/mcpapi/**"
            - "**/internal/runner/**"
            - "**/internal/scaffold/**"
            - "**/internal/source/**"
            - "**/internal/web/**"
            - "**/internal/wellknown/**"
            - "!$test"
          allow:
            - skillshub/api
            - skillshub/internal/access
            - skillshub/internal/bundle
            - skillshub/internal/document
            - skillshub/internal/cron
            - skillshub/internal/health
            - skillshub/internal/hookrule
            - skillshub/internal/manifest
            - skillshub/internal/markdown
            - skillshub/internal/page
            - skillshub/internal/pluginfile
            - skillshub/internal/schema
            - skillshub/internal/search
            - skillshub/internal/room
            - skillshub/internal/scan
            - skillshub/internal/signature
            - skillshub/internal/skillfile
            - skillshub/internal/skill$
            - skillshub/internal/suggest
            - skillshub/internal/tooldef
            - skillshub/internal/auth
            - skillshub/internal/catalog
            - skillshub/internal/gateway
            - skillshub/internal/lifecycle
            - skillshub/internal/logging
            - skillshub/internal/metrics
            - skillshub/internal/registry
            - skillshub/internal/hook$
            - skillshub/internal/plugin
            - skillshub/internal/schedule
            - skillshub/internal/shelf
            - skillshub/internal/smoke
            - skillshub/internal/vault
            - skillshub/internal/cli
            - skillshub/internal/httpapi
            - skillshub/internal/front
            - skillshub/internal/install
            - skillshub/internal/runner
            - skillshub/internal/sandbox
            - skillshub/internal/scaffold
            - skillshub/internal/source
          deny:
            - {pkg: skillshub/, desc: "fronts reach adapters only through services"}
            - {pkg: github.com/jackc/pgx, desc: "SQL belongs in internal/postgres"}
            - {pkg: database/sql, desc: "SQL belongs in internal/postgres"}

  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests make their own files, programs and secrets.
      - {path: _test\.go$, linters: [gosec]}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
