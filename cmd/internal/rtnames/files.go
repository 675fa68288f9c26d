// Package rtnames reads iproute2's files of names for numbers, such as rt_tables.
package rtnames

import (
	"os"

	"github.com/ifkit/ifkit/cmd/internal/profile"
)

// Files are the administrator's names for numbers, each read on first use.
type Files struct {
	Groups, Scopes, Tables, Protocols, AddressProtocols, Realms, DSFields, ProtoDownReasons File
}

type namedNumber struct {
	number uint32
	name   string
}

var (
	builtinGroups = []namedNumber{{0, "default"}}
	builtinScopes = []namedNumber{{0, "global"}, {253, "link"}, {254, "host"}, {200, "site"}, {255, "nowhere"}}
	builtinTables = []namedNumber{{253, "default"}, {254, "main"}, {255, "local"}}
	builtinRealms = []namedNumber{{0, "unknown"}}
	builtinDS     = []namedNumber{{0, "0"}}

	builtinAddressProtocols = []namedNumber{{0, "unspec"}, {1, "kernel_lo"}, {2, "kernel_ra"}, {3, "kernel_ll"}}

	builtinProtocols = []namedNumber{
		{2, "kernel"}, {3, "boot"}, {4, "static"}, {186, "bgp"}, {12, "bird"}, {11, "zebra"}, {0, "unspec"},
		{1, "redirect"}, {8, "gated"}, {9, "ra"}, {10, "mrt"}, {13, "dnrouted"}, {14, "xorp"}, {15, "ntk"},
		{16, "dhcp"}, {18, "keepalived"}, {42, "babel"}, {187, "isis"}, {188, "ospf"}, {189, "rip"}, {192, "eigrp"},
	}
)

// The directories of the administrator's files, and of those that a package brings.
const (
	etcDir   = "/etc/iproute2"
	shareDir = "/usr/share/iproute2"
	libDir   = "/usr/lib/iproute2"
	lib64Dir = "/usr/lib64/iproute2"
)

// New returns the files that ifkit's ip reads by its own name, in that named
// namespace or else on the host.
func New(namespace string) Files { return For(profile.OwnIPRoute2, namespace) }

// Everywhere returns the files of whichever release of iproute2 the host has.
func Everywhere() Files {
	return filesIn(source{dirs: []string{etcDir, shareDir, libDir, lib64Dir}}, profile.NewestIPRoute2)
}

// For returns the files that a release of ip reads, in that named namespace or
// else on the host.
func For(release profile.Profile, namespace string) Files {
	from := source{dirs: dirsOf(release), faithful: release.Faithful}
	if namespace != "" {
		own := "/etc/netns/" + namespace + "/iproute2"
		if !release.Faithful {
			from.dirs = append([]string{own}, from.dirs...)
		} else if exists(own) && exists(etcDir) { // ip mounts the one over the other
			from.dirs[0] = own
		}
	}
	return filesIn(from, release.Version)
}

func dirsOf(release profile.Profile) []string {
	switch {
	case !release.Faithful || release.Version >= 607:
		return []string{etcDir, shareDir}
	case release.Version == 606:
		return []string{etcDir, libDir, lib64Dir}
	case release.Version == 605:
		return []string{etcDir, libDir}
	}
	return []string{etcDir}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func filesIn(from source, version profile.Version) Files {
	return Files{
		Groups:    File{source: from, file: "group", bitSize: 31, builtin: builtinGroups, renames: true},
		Tables:    File{source: from, file: "rt_tables", bitSize: 32, builtin: builtinTables, renames: true, hasDir: true},
		Scopes:    File{source: from, file: "rt_scopes", bitSize: 8, builtin: builtinScopes},
		Protocols: File{source: from, file: "rt_protos", bitSize: 8, builtin: builtinProtocols, hasDir: true},
		AddressProtocols: File{
			source: from, file: "rt_addrprotos", bitSize: 8, builtin: builtinAddressProtocols, renames: true,
			hasDir: version >= 613, unnamed: shownInHex,
		},
		Realms:           File{source: from, file: "rt_realms", bitSize: 8, builtin: builtinRealms},
		DSFields:         File{source: from, file: "rt_dsfield", bitSize: 8, builtin: builtinDS, unnamed: hexByte},
		ProtoDownReasons: File{source: from, file: "protodown_reasons", bitSize: 5, hasDir: true},
	}
}
