package core

import (
	"encoding/json"
	"fmt"
	"math"
	"time"
)

// Optional is a value that may be absent. Its zero value is absent.
type Optional[T comparable] struct {
	Value T
	Valid bool
}

// Some returns a present value.
func Some[T comparable](value T) Optional[T] { return Optional[T]{value, true} }

// Get returns the value and whether it is present.
func (o Optional[T]) Get() (T, bool) { return o.Value, o.Valid }

// Or returns the value, or fallback if it is absent.
func (o Optional[T]) Or(fallback T) T {
	if o.Valid {
		return o.Value
	}
	return fallback
}

// String writes the value, or "none".
func (o Optional[T]) String() string {
	if !o.Valid {
		return "none"
	}
	return fmt.Sprint(o.Value)
}

// admits reports whether a filter's condition o is absent or equals value.
func (o Optional[T]) admits(value T) bool { return !o.Valid || o.Value == value }

// MarshalJSON writes the value, a duration as seconds, or null.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if !o.Valid {
		return []byte("null"), nil
	}
	if d, ok := any(o.Value).(time.Duration); ok {
		return json.Marshal(float64(d) / float64(time.Second))
	}
	return json.Marshal(o.Value)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	*o = Optional[T]{Valid: string(data) != "null"}
	d, ok := any(&o.Value).(*time.Duration)
	if !ok {
		return json.Unmarshal(data, &o.Value)
	}
	var seconds float64
	err := json.Unmarshal(data, &seconds)
	// No kernel timer is finer, and a float64 holds 136 years of microseconds exactly.
	*d = time.Duration(math.Round(seconds*1e6)) * time.Microsecond
	return err
}
