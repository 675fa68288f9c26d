// Package live is the test suite that runs ifkit on a real kernel, beside the
// system's own tools. It needs root, and changes only the namespaces or jails
// that it makes. `go test -c` gives one self-contained binary, which is also
// ifkit when started under that name or a tool's.
package live
