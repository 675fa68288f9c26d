//go:build unix && !freebsd

package applylock

import "syscall"

// identify returns 0 without /proc, so that all namespaces share one lock.
func identify(namespace string) uint64 {
	var status syscall.Stat_t
	if syscall.Stat(namespace, &status) != nil {
		return 0
	}
	return status.Ino
}
