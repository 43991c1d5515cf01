package demo

import (
	"context"

	"skillshub/api/skillserver"
)

type primesParams struct {
	UpTo int `json:"up_to"`
}

type primesResult struct {
	Primes int `json:"primes"`
}

// countPrimes uses slow trial division on purpose, so that there is progress to watch.
func countPrimes(ctx context.Context, params primesParams) (*primesResult, error) {
	var result primesResult
	for n := 2; n <= params.UpTo; n++ {
		if n%10_000 == 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			skillserver.Progress(ctx, float64(n)/float64(params.UpTo))
		}
		if isPrime(n) {
			result.Primes++
		}
	}
	return &result, nil
}

func isPrime(n int) bool {
	for divisor := 2; divisor*divisor <= n; divisor++ {
		if n%divisor == 0 {
			return false
		}
	}
	return true
}
