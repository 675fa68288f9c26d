// Package printer writes rows as net-tools 2.10 does. It gets rows, their host
// names and a writer, and cannot reach a kernel.
package printer

import "net/netip"

// HostNames has the name of each address that has one.
type HostNames = map[netip.Addr]string
