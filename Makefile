.DEFAULT_GOAL := help

# The pinned tools live outside the checkout, so every clone shares one copy.
GOLANGCI_LINT = .ci/tool golangci-lint
SQLC = .ci/tool sqlc
SQLC_CONFIG = internal/adapter/postgres/sqlc.yaml

# The benchmark is a module of its own, which ./... does not reach.
BENCH = cmd/bench
BENCH_FLAGS = --hub bin/skillshub --data "$(DATA)" $(if $(MODEL),--embedding-model "$(MODEL)")

# Only the packages that have end-to-end tests, so that the rest are not built again.
E2E_PACKAGES = $(sort $(dir $(shell grep -rl --include='*_test.go' '^func TestE2E' .)))

# The packages in which goroutines share state. The rules and formats have none, and would double the time.
RACE_PACKAGES = ./api/skillserver ./internal/domain/limits ./internal/adapter/logging ./internal/adapter/outbound \
	./internal/transport/... ./internal/runner ./internal/server/rest ./internal/search \
	$(addprefix ./internal/service/,approval background catalog gateway hook schedule source task usage vectors)

# The Python package's virtual environment, which every clone shares.
VENV = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/skillshub/python

# What dist builds, and how it writes checksums: macOS may have no sha256sum.
PLATFORMS = linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
VERSION = $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
SHA256SUM = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

.PHONY: help build dist postgres test-binary demo test race e2e python schemathesis fuzz model-test chaos bench microbench fmt lint generate fixture
.PHONY: arm-test compat baseline drift check image deploy-check

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/skillshub
	CGO_ENABLED=0 go build -trimpath -o bin/skillshub ./cmd/skillshub

dist: ## Build the release archives and their checksums in dist/: make dist [PLATFORMS=linux_amd64] [VERSION=1.2.3]
	rm -rf dist && mkdir dist
	@set -e; for platform in $(PLATFORMS); do \
		name=skillshub_$(VERSION)_$$platform; echo "dist/$$name.tar.gz"; \
		CGO_ENABLED=0 GOOS=$${platform%_*} GOARCH=$${platform#*_} go build -trimpath -ldflags='-s -w' -o dist/skillshub ./cmd/skillshub; \
		COPYFILE_DISABLE=1 tar -chzf "dist/$$name.tar.gz" README.md openapi.yaml docs -C dist skillshub; \
		rm dist/skillshub; \
	done
	cd dist && $(SHA256SUM) *.tar.gz >checksums.txt

postgres: ## Install PostgreSQL if it is missing
	@go run ./internal/adapter/localpg/install

# With the flags of build, it would share no compiled package with the tests.
test-binary:
	test -n "$(SKILLSHUB_TEST_BINARY)" || go build -buildvcs=false -o bin/test/skillshub ./cmd/skillshub

demo: postgres ## Serve the example skills on a private PostgreSQL
	go run ./cmd/skillshub serve --demo

test: postgres ## Run the tests
	go test ./...
	go -C $(BENCH) test ./...

# The detector takes minutes over the 64 MiB that one case parks. The case beside it runs the same code.
race: postgres ## Run the race detector on the packages with concurrency
	go test -race -skip TestACallerMayParkOnlySoMuch/large_calls $(RACE_PACKAGES)

e2e: ## Drive the real binary with real clients, which need Node 22 and Python
	internal/testkit/e2e/clients/install
	go test -tags e2e -count=1 -run '^TestE2E' $(E2E_PACKAGES)

python: test-binary ## Check the Python package, and test it against a real hub
	test -x "$(VENV)/bin/pip" || python3 -m venv "$(VENV)"
	"$(VENV)/bin/pip" install --quiet --disable-pip-version-check -r api/python/requirements-dev.txt ./api/python
	cd api/python && "$(VENV)/bin/ruff" check && "$(VENV)/bin/ruff" format --check
	"$(VENV)/bin/ruff" check --no-cache --config api/python/pyproject.toml --ignore E402,E501,RUF001,SIM115 internal docs
	cd api/python && "$(VENV)/bin/mypy" --strict src
	cd api/python && "$(VENV)/bin/pytest"

schemathesis: test-binary ## Hold a real hub to openapi.yaml with generated requests
	internal/testkit/e2e/schemathesis/run

fuzz: FUZZTIME = 10s
fuzz: ## Run each fuzz target briefly: make fuzz [FUZZTIME=10s]
	@grep -ro --include='*_test.go' '^func Fuzz[A-Za-z]*' internal | sort | while IFS=': ' read -r file _ target; do \
		echo "$$target"; go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 0 "./$${file%/*}" || exit; \
	done

model-test: ## Check two embedding models, a 570 MB download, against their references
	go test -tags model ./internal/search/embedding/

arm-test: ## Test the embedding model's arm64 kernels, under qemu-user on other processors
	CGO_ENABLED=0 GOARCH=arm64 go test -vet=off $(if $(filter arm64,$(shell go env GOHOSTARCH)),,-exec qemu-aarch64) ./internal/search/embedding/bert

chaos: ## Put real replicas through faults, overload and slow clients, on Linux
	go test -tags chaos -count=1 -timeout 45m -v ./internal/testkit/chaos/

bench: build ## Measure the gateway, toolsets, usage, syncs and, with DATA, ranking and search: make bench [DATA=DIR] [MODEL=NAME] [RELEASE=BINARY]
	CGO_ENABLED=0 go -C $(BENCH) build -o ../../bin/bench .
	$(if $(DATA),bin/bench quality $(BENCH_FLAGS))
	$(if $(DATA),bin/bench speed $(BENCH_FLAGS))
	$(if $(DATA),bin/bench learning $(BENCH_FLAGS))
	$(if $(DATA),bin/bench memory $(BENCH_FLAGS))
	$(if $(and $(DATA),$(MODEL)),bin/bench hybrid $(BENCH_FLAGS) $(if $(RELEASE),--release "$(RELEASE)"))
	bin/bench gateway --hub bin/skillshub
	bin/bench toolset --hub bin/skillshub
	bin/bench usage --hub bin/skillshub
	bin/bench sync --hub bin/skillshub

microbench: ## Run the Go benchmarks
	go test -run '^$$' -bench . -benchmem ./...

fmt: ## Format the code
	gofmt -w .

lint: ## Check formatting, and run golangci-lint, which includes go vet and the layers
	@files=$$(gofmt -l .) && test -z "$$files" || { echo "run make fmt for: $$files"; exit 1; }
	$(GOLANGCI_LINT) run
	cd $(BENCH) && ../../$(GOLANGCI_LINT) run

generate: ## Regenerate the code for the SQL queries
	$(SQLC) generate -f $(SQLC_CONFIG)

fixture: ## Record a release's database for the upgrade tests: make fixture [COMMIT=REVISION]
	internal/testkit/upgrade/record-fixture $(COMMIT)

compat: postgres ## Check that nothing that a release offered is gone or changed
	internal/testkit/compat/check
	go test ./internal/testkit/compat

baseline: python ## Record this commit as a release, for make compat
	PYTHON="$(VENV)/bin/python" internal/testkit/compat/record

drift: ## Check that go.mod and the generated code are up to date
	go mod tidy -diff
	go -C $(BENCH) mod tidy -diff
	$(SQLC) diff -f $(SQLC_CONFIG)

check: lint test e2e race drift compat python model-test arm-test ## Run all that CI runs

image: ## Build the container images of the hub and the runner
	docker build -t skillshub .
	docker build -t skillshub-runner --target runner .

deploy-check: ## Check deploy/ with Helm, Compose and a real Prometheus
	deploy/check
