//go:build linux

package linux

import (
	"context"
	"os"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

const namedNamespaces = "/run/netns/"

// NamespaceID implements backend.Namespaces.
func (b *Backend) NamespaceID(ctx context.Context, path string) (id core.Optional[int32], err error) {
	ns, err := openNamespace(path)
	if err == nil {
		r := newRequest(unix.RTM_GETNSID, 0, make(rawHeader, 4))
		r.addUint32(unix.NETNSA_FD, uint32(ns.fd))
		id, err = get(ctx, b, r, wire.Decoder{}, (*wire.Decoder).NamespaceID)
		_ = ns.close()
	}
	return id, describe("identify network namespace", path, err)
}

// namespaceNames finds the names of namespaces for one listing. The kernel
// knows none, so each named one is asked for its ID, once, until it is found.
type namespaceNames struct {
	backend *Backend
	byID    map[int32]string
	unasked []string
}

// lookup gives no name to a namespace that has none, or that cannot be opened.
func (n *namespaceNames) lookup(ctx context.Context, id int32) string {
	if n.byID == nil {
		n.byID = map[int32]string{}
		if dir, err := os.Open(namedNamespaces); err == nil {
			// Unsorted, so that of two names for one namespace the one wins that does in ip.
			n.unasked, _ = dir.Readdirnames(0)
			_ = dir.Close()
		}
	}
	for n.byID[id] == "" && len(n.unasked) > 0 {
		name := n.unasked[0]
		n.unasked = n.unasked[1:]
		if found, _ := n.backend.NamespaceID(ctx, namedNamespaces+name); found.Valid && n.byID[found.Value] == "" {
			n.byID[found.Value] = name
		}
	}
	return n.byID[id]
}
