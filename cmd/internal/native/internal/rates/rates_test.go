package rates

import (
	"math"
	"testing"
)

func TestSpelling(t *testing.T) {
	for rate, want := range map[Rate][2]string{
		0: {"0", "0"}, 17: {"0.017", "0.017"}, 1250: {"1.25", "1.3"}, 9990: {"9.99", "10"}, 100 * One: {"100", "100"},
		999_600: {"999.6", "1.00k"}, 12_345 * One: {"12345", "12.3k"}, 125_000_000 * One: {"125000000", "125M"},
		math.MaxInt64: {"9223372036854775.807", "9.22P"},
	} {
		if got := [2]string{string(rate.Append(nil)), string(rate.AppendShort(nil))}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
