//go:build linux || freebsd

// Floor is the least that a listing can cost: it asks the kernel for the named
// dumps, one after another, and throws the bytes away.
//
//	floor DUMP…
//	floor time SECONDS all|one PATH ARG0 ARG…
//
// The second form is the benchmark's stopwatch.
package main

import "os"

func main() {
	if len(os.Args) > 5 && os.Args[1] == "time" {
		check("time", stopwatch(os.Args[2], os.Args[3], os.Args[4], os.Args[5:]))
		return
	}
	for _, name := range os.Args[1:] {
		check(name, dump(name))
	}
}

func check(what string, err error) {
	if err != nil {
		_, _ = os.Stderr.WriteString("floor: " + what + ": " + err.Error() + "\n")
		os.Exit(1)
	}
}
