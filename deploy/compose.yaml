# One hub and its PostgreSQL. Put two secrets in deploy/.env or the environment,
# each made with `openssl rand -hex 24`, then start them:
#
#   SKILLSHUB_ADMIN_TOKEN=...
#   POSTGRES_PASSWORD=...
#
#   docker compose -f deploy/compose.yaml up --build
name: skillshub

services:
  hub:
    build: ..
    environment:
      DATABASE_URL: ${DATABASE_URL:-postgres://skillshub@postgres/skillshub?sslmode=disable}
      # Kept out of the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
      SKILLSHUB_ADMIN_TOKEN: ${SKILLSHUB_ADMIN_TOKEN:?set it to a secret of 16 characters or more}
      # Passed on if set: the private CIDRs where your skills run.
      SKILLSHUB_ENDPOINT_ALLOW:
      # Passed on if set: encrypts stored credentials, which are refused without it.
      SKILLSHUB_SECRET_KEY:
    ports:
      # The hub speaks plain HTTP. Put a TLS proxy in front before opening this up.
      - 127.0.0.1:8080:8080
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: skillshub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first-run server listens on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, skillshub]
      interval: 2s
      retries: 30
    shm_size: 256mb
    restart: unless-stopped

volumes:
  postgres:
