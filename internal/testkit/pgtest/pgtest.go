// Package pgtest gives tests a real PostgreSQL: one server for a test binary, and
// one database for a test.
//
//	func TestMain(m *testing.M) { pgtest.Main(m) }
//
// Without PostgreSQL the tests fail. They are never skipped.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"skillshub/internal/adapter/localpg"
)

// TestMain has no other way to hand anything to its tests.
var (
	server    *localpg.Server
	databases atomic.Int64

	migrating    sync.Once
	errMigrating error
)

// Main runs the tests against a disposable PostgreSQL, removes it, and exits.
func Main(m *testing.M) {
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M) (code int, err error) {
	dir, err := os.MkdirTemp("", "pgtest-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	// AsOwner's programs pass through. The cluster's own folder keeps others out.
	if err := os.Chmod(dir, 0o711); err != nil { //nolint:gosec // see above
		return 0, err
	}

	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	if server, err = localpg.Start(ctx, localpg.Options{Dir: dir, Disposable: true}); err != nil {
		return 0, err
	}
	code = m.Run()
	return code, server.Stop()
}

// Database returns the URL of an empty database, which is dropped when t ends.
func Database(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

// Migrated is Database with the hub's schema, copied from one that migrate is
// given once for all of a package's tests.
func Migrated(t testing.TB, migrate func(url string) error) string {
	t.Helper()
	require.NotNil(t, server, "call pgtest.Main from this package's TestMain")
	const template = "migrated"
	migrating.Do(func() {
		if errMigrating = execute("CREATE DATABASE " + template + " TEMPLATE template0"); errMigrating == nil {
			errMigrating = migrate(urlOf(t, template))
		}
	})
	require.NoError(t, errMigrating)
	return clone(t, template)
}

func clone(t testing.TB, template string) string {
	t.Helper()
	require.NotNil(t, server, "call pgtest.Main from this package's TestMain")
	name := fmt.Sprintf("test_%d", databases.Add(1))
	require.NoError(t, execute("CREATE DATABASE "+name+" TEMPLATE "+template))
	t.Cleanup(func() { require.NoError(t, execute("DROP DATABASE "+name+" WITH (FORCE)")) })
	return urlOf(t, name)
}

func urlOf(t testing.TB, name string) string {
	t.Helper()
	address, err := url.Parse(server.URL())
	require.NoError(t, err)
	address.Path = "/" + name
	return address.String()
}

func execute(statement string) error {
	ctx := context.Background() // a test's own has ended by the time of its cleanup
	conn, err := pgconn.Connect(ctx, server.URL())
	if err != nil {
		return err
	}
	return errors.Join(conn.Exec(ctx, statement).Close(), conn.Close(ctx))
}
