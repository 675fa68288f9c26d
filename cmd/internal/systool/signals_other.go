//go:build !linux && !freebsd

package systool

// restoreSignals does nothing where ifkit only reads snapshots.
func restoreSignals() {}
