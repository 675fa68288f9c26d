// Package ifkittest is a Linux machine in memory, for the tests of programs
// that use ifkit. It takes writes, can be watched, and needs no privileges, on
// any system.
//
// It follows the kernel where programs depend on it: an address brings its
// routes, a link that goes down or away takes its rows along, and a refusal has
// the kernel's error number. It carries no packets, so nothing is learned and no
// counter or timer runs. docs/library.md has the details.
package ifkittest

import (
	"io/fs"
	"slices"
	"sync"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Machine is a set of network namespaces. It is safe for concurrent use.
type Machine struct {
	mutex sync.Mutex
	// namespaces are known by their paths. The machine's own has none.
	namespaces map[string]*namespace
	intercept  func(core.Change) error
	// serial makes hardware addresses and the IDs of namespaces unique.
	serial uint32
}

// New returns a machine that has only its loopback link, which is up.
func New() *Machine {
	m := &Machine{namespaces: map[string]*namespace{}}
	own := m.addNamespace("")
	own.furnish()
	own.setUp(loopbackIndex, true)
	return m
}

// FromSnapshot returns a machine that starts as a copy of a Linux host. This is
// also the way to give it physical links, counters and learned entries.
func FromSnapshot(s *core.Snapshot) (*Machine, error) {
	m := &Machine{namespaces: map[string]*namespace{}}
	if err := m.addNamespace("").load(s); err != nil {
		return nil, &core.Error{Op: "load the snapshot", Reason: err.Error(), Err: fs.ErrInvalid}
	}
	return m, nil
}

// Open is [ifkit.Open] on this machine, and can stand in for it.
func (m *Machine) Open(options ...ifkit.Option) (*ifkit.Host, error) {
	var config backend.Config
	for _, option := range options {
		option(&config)
	}
	if config.Backend != nil || config.Err != nil {
		return ifkit.Open(options...)
	}
	m.mutex.Lock()
	ns := m.namespaces[config.Namespace]
	m.mutex.Unlock()
	if ns == nil {
		return nil, &core.Error{Op: "open namespace", Object: config.Namespace, Err: fs.ErrNotExist}
	}
	return ifkit.Open(append(slices.Clip(options), backend.Use(&handle{ns: ns}))...)
}

// AddNamespace makes a network namespace, whose loopback link is down. The path
// is its name in [ifkit.InNamespace] and in changes; no file is made.
func (m *Machine) AddNamespace(path string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.namespaces[path] != nil {
		return &core.Error{Op: "create namespace", Object: path, Err: fs.ErrExist}
	}
	m.addNamespace(path).furnish()
	return nil
}

// DeleteNamespace destroys a namespace with its links, and so the far ends of
// its veths. Unlike a kernel, it does not wait for the hosts that are open on it.
func (m *Machine) DeleteNamespace(path string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	ns := m.namespaces[path]
	if ns == nil || path == "" {
		return &core.Error{Op: "delete namespace", Object: path, Err: fs.ErrNotExist}
	}
	for _, link := range ns.links.all() {
		ns.destroy(link.Index)
	}
	delete(m.namespaces, path)
	return nil
}

// Intercept calls f before each valid change, in any namespace. If f returns an
// error, the change fails with it. f may use the machine; nil removes it.
func (m *Machine) Intercept(f func(core.Change) error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.intercept = f
}

func (m *Machine) newHardwareAddr() core.HardwareAddr {
	m.serial++
	return core.HardwareAddr([]byte{0x02, 0x1f, 0, byte(m.serial >> 16), byte(m.serial >> 8), byte(m.serial)})
}
