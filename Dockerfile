# Two images: the hub, which is the default, and the runner (--target runner).
ARG GO_IMAGE=golang:1.26
ARG HUB_BASE=gcr.io/distroless/static-debian12:nonroot
ARG RUNNER_BASE=node:22-bookworm-slim

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /skillshub ./cmd/skillshub

# A script sees the programs under /usr. Add the packages that yours import in an image built on this one.
FROM $RUNNER_BASE AS runner
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl python3 tini \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /skillshub /usr/local/bin/skillshub
USER 65532:65532
ENV SKILLSHUB_RUNNER_LISTEN=0.0.0.0:8081
EXPOSE 8081
# tini reaps the orphans of a script that was killed.
ENTRYPOINT ["tini", "--", "skillshub"]
CMD ["runner"]

# The image holds the binary and CA certificates, and no PostgreSQL: set DATABASE_URL.
FROM $HUB_BASE AS hub
COPY --from=build /skillshub /usr/local/bin/skillshub
# A number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
ENV SKILLSHUB_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["skillshub"]
CMD ["serve"]
