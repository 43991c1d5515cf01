version: "2"
sql:
  - engine: postgresql
    schema: ../../../migrations
    queries: queries
    gen:
      go:
        package: db
        out: internal/db
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        omit_unused_structs: true
        query_parameter_limit: 3
        overrides:
          - db_type: timestamptz
            go_type: time.Time
          - db_type: timestamptz
            nullable: true
            go_type: { type: Time, import: time, pointer: true }
          # pgx encodes and decodes these JSON columns.
          - column: versions.smoke
            go_type: skillshub/api.Smoke
          - column: plugin_versions.summary
            go_type: skillshub/api.PluginVersion
          - column: plugins.requires
            go_type: { type: "map[string]string" }
          - column: skills.mirrored
            go_type: { type: Mirrored, import: skillshub/internal/domain/skill, pointer: true }
          - column: sources.settings
            go_type: skillshub/api.SourceSettings
          - column: toolsets.settings
            go_type: skillshub/api.ToolsetSettings
          - column: audit.detail
            go_type: { type: "map[string]any" }
