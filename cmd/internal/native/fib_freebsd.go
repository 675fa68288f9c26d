package native

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// checkFIB keeps a mistyped number from passing for an empty table.
func checkFIB(fib uint32) error {
	count, err := unix.SysctlUint32("net.fibs")
	if err == nil && fib >= count {
		return fmt.Errorf("no FIB %d: net.fibs is %d", fib, count)
	}
	return err
}
