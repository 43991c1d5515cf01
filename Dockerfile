FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /skillshub ./cmd/skillshub

# The image holds the binary and CA certificates, and no PostgreSQL: set DATABASE_URL.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /skillshub /usr/local/bin/skillshub
# A number, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
ENV SKILLSHUB_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["skillshub"]
CMD ["serve"]
