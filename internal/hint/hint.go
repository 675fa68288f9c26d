// Package hint holds the wishes that a context carries past the front door to a
// backend, which may ignore them.
package hint

import "context"

type (
	noReadAheadKey struct{}
	warningsKey    struct{}
)

// WithoutReadAhead asks that dumps be read by the goroutine that ranges over
// them, because the other cores are spoken for.
func WithoutReadAhead(ctx context.Context) context.Context {
	return context.WithValue(ctx, noReadAheadKey{}, true)
}

// MayReadAhead is false under WithoutReadAhead.
func MayReadAhead(ctx context.Context) bool { return ctx.Value(noReadAheadKey{}) == nil }

// WithWarnings makes Apply call warn, in order and before it returns, with what
// the kernel says about a change that it did make.
func WithWarnings(ctx context.Context, warn func(position int, text string)) context.Context {
	return context.WithValue(ctx, warningsKey{}, warn)
}

// Warnings returns the function of WithWarnings, or nil.
func Warnings(ctx context.Context) func(position int, text string) {
	warn, _ := ctx.Value(warningsKey{}).(func(int, string))
	return warn
}
