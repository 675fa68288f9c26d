//go:build freebsd

package live

import "os/exec"

// FreeBSD has no builds of ip to choose from.

func installIP(*exec.Cmd, string) {}
func mountIP() error              { return nil }
