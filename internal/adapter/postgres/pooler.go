package postgres

import (
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5"
)

// poolerParam, in a database's URL, says that each transaction may get another
// server connection. The store then prepares no named statement, and polls
// instead of using LISTEN.
const poolerParam = "pgbouncer"

func adaptToPooler(config *pgx.ConnConfig) (pooled bool, err error) {
	value, given := config.RuntimeParams[poolerParam]
	if !given {
		return false, nil
	}
	delete(config.RuntimeParams, poolerParam)
	if pooled, err = strconv.ParseBool(value); err != nil {
		return false, fmt.Errorf("the database URL has %s=%q: write true or false", poolerParam, value)
	}
	if pooled && config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return pooled, nil
}

// poolerHint names the fix for the errors that a missing poolerParam causes.
func poolerHint(err error) string {
	const duplicateStatement, unknownStatement = "42P05", "26000"
	if code := sqlState(err); code == duplicateStatement || code == unknownStatement {
		return "; behind a pooler in transaction mode, add " + poolerParam + "=true to the database URL"
	}
	return ""
}
