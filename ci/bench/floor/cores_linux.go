package main

import "golang.org/x/sys/unix"

// keepToOneCore confines the thread, and the processes that it starts, to the
// last processor that it may use.
func keepToOneCore() error {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	for cpu := 0; allowed.Count() > 1; cpu++ {
		allowed.Clear(cpu)
	}
	return unix.SchedSetaffinity(0, &allowed)
}
