package core

// System is the kind of kernel that data came from.
type System string

// The systems that ifkit reads.
const (
	Linux   System = "linux"
	FreeBSD System = "freebsd"
)
