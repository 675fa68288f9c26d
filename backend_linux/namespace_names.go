//go:build linux

package linux

import (
	"context"
	"os"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
)

const namedNamespaces = "/run/netns"

func namespaceIDRequest(ns *namespace) *request {
	r := &request{kind: unix.RTM_GETNSID, body: make([]byte, 4, 12)} // struct rtgenmsg
	r.body.Uint32(unix.NETNSA_FD, uint32(ns.fd))
	return r
}

// NamespaceID implements backend.Namespaces.
func (b *Backend) NamespaceID(ctx context.Context, path string) (id core.Optional[int32], err error) {
	ns, err := openNamespace(path)
	if err == nil {
		id, err = get(ctx, b, namespaceIDRequest(ns), wire.Decoder{}, (*wire.Decoder).NamespaceID)
		_ = ns.close()
	}
	return id, describe("identify network namespace", path, err)
}

// namespaceNames finds the names of namespaces for one listing. The kernel
// knows none, so each named one is asked for its ID, once, until it is found.
type namespaceNames struct {
	backend *Backend
	byID    blocks.Index[string]
	listed  bool
	dir     *os.File
	unasked []string
}

// lookup gives no name to a namespace that has none, or that cannot be opened.
func (n *namespaceNames) lookup(ctx context.Context, id int32) string {
	if !n.listed {
		n.listed = true
		n.list()
	}
	for {
		if name := n.byID.Get(int(id)); name != nil {
			return *name
		}
		if len(n.unasked) == 0 {
			return ""
		}
		// So few fit the smallest socket, and the descriptors that a process starts with.
		const atOnce = 16
		count := min(len(n.unasked), atOnce)
		n.identify(ctx, n.unasked[:count])
		n.unasked = n.unasked[count:]
	}
}

func (n *namespaceNames) list() {
	// Unlike os.Open, this does not start the runtime's poller.
	fd, err := unix.Open(namedNamespaces, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	n.dir = os.NewFile(uintptr(fd), namedNamespaces)
	// Unsorted, so that of two names for one namespace the one wins that does in ip.
	n.unasked, _ = n.dir.Readdirnames(0)
}

func (n *namespaceNames) close() {
	if n.dir != nil {
		_ = n.dir.Close()
	}
}

// identify asks about all the names in one datagram.
func (n *namespaceNames) identify(ctx context.Context, names []string) {
	c, err := n.backend.take()
	if err != nil {
		return
	}
	defer n.backend.release(c)
	var opened openNamespaces
	defer opened.close()
	asked, datagram := names[:0], make([]byte, 0, 32*len(names))
	for _, name := range names {
		if ns, err := openNamespaceAt(int(n.dir.Fd()), name); err == nil {
			c.seq++
			opened, asked, datagram = append(opened, ns), append(asked, name), namespaceIDRequest(ns).appendTo(datagram, c.seq)
		}
	}
	if len(asked) == 0 || c.sendAll(datagram) != nil {
		return
	}
	buf := usualBuffers.take()
	defer usualBuffers.Put(buf)
	decoder := wire.Decoder{Order: wire.NativeOrder()}
	for i, name := range asked {
		m, err := c.answer(ctx, c.seq-uint32(len(asked)-1-i), *buf)
		if err != nil {
			return
		}
		if m.Type != unix.RTM_NEWNSID {
			continue
		}
		var id core.Optional[int32]
		if _, err := decoder.NamespaceID(m.Body, &id); err == nil && id.Valid && n.byID.Get(int(id.Value)) == nil {
			*n.byID.Put(int(id.Value)) = name
		}
	}
}
