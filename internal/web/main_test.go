package web_test

import (
	"testing"

	"skillshub/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }
