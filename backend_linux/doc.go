// Package linux is ifkit's backend on rtnetlink. It is not public API, and may
// change in any release: use package ifkit.
package linux
