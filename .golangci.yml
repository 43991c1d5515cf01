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

    # The layers, by folder. Entries are prefixes, unless they end in $.
    # Only the wiring (cmd/ and internal/server/hub) and the tests may import anything.
    depguard:
      rules:
        contract:
          list-mode: lax
          files: ["**/api/*.go", "!$test"]
          deny:
            - {pkg: skillshub/, desc: "the contract imports nothing of ours"}
        rules:
          list-mode: lax
          files: ["**/internal/domain/**", "**/internal/format/**", "!$test"]
          allow:
            - skillshub/api
            - skillshub/internal/domain/
            - skillshub/internal/format/
          deny:
            - {pkg: skillshub/, desc: "rules and formats import only the contract and each other"}
            - {pkg: net/http$, desc: "rules and formats do no I/O"}
            - {pkg: os/exec, desc: "rules and formats do no I/O"}
        search:
          list-mode: lax
          files: ["**/internal/search/**", "!$test"]
          allow:
            - skillshub/api
            - skillshub/internal/domain/
            - skillshub/internal/format/
            - skillshub/internal/search
          deny:
            - {pkg: skillshub/, desc: "search knows nothing of storage, services or servers"}
        adapters:
          list-mode: lax
          files: ["**/internal/adapter/**", "!$test"]
          allow:
            - skillshub/api
            - skillshub/internal/domain/
            - skillshub/internal/format/
            - skillshub/internal/adapter/
            - skillshub/migrations
          deny:
            - {pkg: skillshub/, desc: "adapters know nothing of transports, services or servers"}
        transports:
          list-mode: lax
          files: ["**/internal/transport/**", "!$test"]
          allow:
            - skillshub/api
            - skillshub/internal/domain/
            - skillshub/internal/format/
            - skillshub/internal/adapter/
            - skillshub/internal/transport
          deny:
            - {pkg: skillshub/, desc: "transports know nothing of services or servers"}
        services:
          list-mode: lax
          files: ["**/internal/service/**", "!$test"]
          allow:
            - skillshub/api
            - skillshub/internal/domain/
            - skillshub/internal/format/
            - skillshub/internal/search
            - skillshub/internal/adapter/
            - skillshub/internal/transport$
            - skillshub/internal/transport/protocol
            - skillshub/internal/service/
          deny:
            - {pkg: skillshub/, desc: "services know nothing of servers, and reach a skill only through the transport interface"}
        servers:
          list-mode: lax
          files: ["**/internal/server/**", "!**/internal/server/hub/**", "!$test"]
          allow:
            - skillshub/api
            - skillshub/internal/domain/
            - skillshub/internal/format/
            - skillshub/internal/search$
            - skillshub/internal/service/
            - skillshub/internal/server/front
            - skillshub/internal/adapter/logging
            - skillshub/internal/adapter/metrics
          deny:
            - {pkg: skillshub/, desc: "servers reach storage and skills only through services"}
        commands:
          list-mode: lax
          files: ["**/internal/cli/**", "**/internal/runner/**", "!$test"]
          allow:
            - skillshub/api
            - skillshub/internal/domain/
            - skillshub/internal/format/
            - skillshub/internal/cli
            - skillshub/internal/runner
            - skillshub/internal/adapter/sandbox
          deny:
            - {pkg: skillshub/, desc: "the command line and the runner have no database, and reach a hub through its API"}
        json:
          list-mode: lax
          files: ["$all", "!$test"] # tests may use gjson's query language in assertions
          deny:
            - {pkg: github.com/tidwall/, desc: "decode into a struct, or use jsonyaml.Value"}
        sql:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/adapter/**", "!**/internal/testkit/**", "!$test"]
          deny:
            - {pkg: github.com/jackc/pgx, desc: "SQL belongs in internal/adapter/postgres"}
            - {pkg: database/sql, desc: "SQL belongs in internal/adapter/postgres"}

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
