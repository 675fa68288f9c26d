// Package jail enters a FreeBSD jail. That moves the whole process, so a
// command may do it and the library may not.
package jail
