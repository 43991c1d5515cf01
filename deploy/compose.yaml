# A hub with its PostgreSQL, a runner, Prometheus and Grafana. Put four secrets in
# deploy/.env or the environment, each made with `openssl rand -hex 24`, then start them:
#
#   SKILLSHUB_ADMIN_TOKEN=...
#   SKILLSHUB_RUNNER_SECRET=...
#   POSTGRES_PASSWORD=...
#   GRAFANA_PASSWORD=...
#
#   docker compose -f deploy/compose.yaml up --build
name: skillshub

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  hub:
    <<: *confined
    build: {context: .., target: hub}
    command: [serve, "--listen=0.0.0.0:8080", "--metrics-listen=0.0.0.0:9464", "--runner-url=http://runner:8081"]
    environment:
      DATABASE_URL: ${DATABASE_URL:-postgres://skillshub@postgres/skillshub?sslmode=disable}
      # Kept out of the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
      SKILLSHUB_ADMIN_TOKEN: ${SKILLSHUB_ADMIN_TOKEN:?set it to a secret of 16 characters or more}
      SKILLSHUB_RUNNER_SECRET: ${SKILLSHUB_RUNNER_SECRET:?set it to a secret of 16 characters or more}
      # Passed on if set: the private CIDRs where your skills run.
      SKILLSHUB_ENDPOINT_ALLOW:
      # Passed on if set: encrypts stored credentials, which are refused without it.
      SKILLSHUB_SECRET_KEY:
      # Passed on if set: for a hub behind a proxy.
      SKILLSHUB_PUBLIC_URL:
      SKILLSHUB_TRUSTED_PROXIES:
    ports:
      # The hub speaks plain HTTP. Put a TLS proxy in front before opening this up.
      - 127.0.0.1:8080:8080
    networks: [default, database, scripts]
    depends_on:
      postgres:
        condition: service_healthy
    stop_grace_period: 45s

  runner:
    <<: *confined
    build: {context: .., target: runner}
    command: [runner, "--listen=0.0.0.0:8081", --cache-size=256MiB]
    environment:
      SKILLSHUB_RUNNER_SECRET: ${SKILLSHUB_RUNNER_SECRET:?set it to a secret of 16 characters or more}
    # Docker's defaults forbid the namespaces and mounts with which bubblewrap confines
    # each script. The container still has no capability, and does not run as root.
    security_opt: ["no-new-privileges:true", seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    # Packages are unpacked here, and may hold programs and native libraries.
    tmpfs: ["/tmp:exec"]
    networks: [scripts]
    # Eight scripts of 512 MiB, their folders and the cache.
    mem_limit: 5g
    # A script may take five minutes.
    stop_grace_period: 310s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: skillshub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, because the image's first-run server listens on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, skillshub]
      interval: 2s
      retries: 30
    shm_size: 256mb
    restart: unless-stopped

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./helm/skillshub/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:9090:9090
    networks: [default, scripts]

  grafana:
    <<: *confined
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it to a password for Grafana's user admin}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/skillshub.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/skillshub.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/skillshub.yaml:ro
      - ./helm/skillshub/files/dashboard.json:/etc/grafana/dashboards/skillshub.json:ro
      - grafana:/var/lib/grafana
    ports:
      - 127.0.0.1:3000:3000

# The runner shares no network with the database.
networks:
  database: {internal: true}
  scripts:

volumes:
  postgres:
  prometheus:
  grafana:
