//go:build linux

package linux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

const tunControl = "/dev/net/tun"

// planAddTun makes a tun or tap device, which rtnetlink cannot. The device
// lasts only as long as its descriptor until the last step, so a failure leaves nothing.
func (p *planner) planAddTun(c *core.AddLink) (plan, error) {
	if c.Peer != nil {
		return plan{}, fmt.Errorf("a peer of a tun link: %w", errors.ErrUnsupported)
	}
	kind, err := wire.EncodeNewLink(c.Kind, c.Parent, c.Settings)
	if err != nil {
		return plan{}, err
	}
	set, name := attributesOf(c), c.Name
	if c.Namespace == "" && c.NamespacePID == 0 {
		set.Name = ""
	} else {
		name = "" // it may be taken here, so the device gets it as it moves
	}
	naming, err := unix.NewIfreq(name)
	if err != nil {
		return plan{}, err
	}
	naming.SetUint16(tunFlags(kind.Settings))
	return plan{steps: func(ctx context.Context) error {
		b := p.backend
		fd, err := b.openFile(tunControl, unix.O_RDWR)
		if err != nil {
			return err
		}
		defer func() { _ = unix.Close(fd) }()
		if err := startTun(fd, naming, kind.Settings); err != nil {
			return err
		}
		link, err := b.linkToChange(ctx, 0, naming.Name())
		if err != nil {
			return err
		}
		set.Index = link.Index
		if err := b.finishOrRemove(ctx, &set, &p.namespaces); err != nil {
			return err
		}
		return unix.IoctlSetInt(fd, unix.TUNSETPERSIST, 1)
	}}, nil
}

func tunFlags(settings core.Settings) uint16 {
	flags := uint16(unix.IFF_TUN_EXCL | unix.IFF_TUN | unix.IFF_NO_PI)
	for _, s := range settings {
		switch on := s.Number != 0; {
		case s.Name == setting.TunType.Name && (strings.EqualFold(s.Text, "tap") || s.Number == unix.IFF_TAP):
			flags = flags&^unix.IFF_TUN | unix.IFF_TAP
		case s.Name == setting.TunPacketInfo.Name && on:
			flags &^= unix.IFF_NO_PI
		case s.Name == setting.TunVirtioHeader.Name && on:
			flags |= unix.IFF_VNET_HDR
		case s.Name == setting.TunMultiQueue.Name && on:
			flags |= unix.IFF_MULTI_QUEUE
		}
	}
	return flags
}

func startTun(fd int, naming *unix.Ifreq, settings core.Settings) error {
	err := unix.IoctlIfreq(fd, unix.TUNSETIFF, naming)
	if errors.Is(err, unix.EBUSY) {
		return refusal{errno: unix.EEXIST} // as for a name that any other kind finds taken
	}
	if owner, ok := settings.Lookup(setting.TunOwner.Name); ok && err == nil {
		err = unix.IoctlSetInt(fd, unix.TUNSETOWNER, int(owner.Number))
	}
	if group, ok := settings.Lookup(setting.TunGroup.Name); ok && err == nil {
		err = unix.IoctlSetInt(fd, unix.TUNSETGROUP, int(group.Number))
	}
	return err
}

// openFile opens a file that belongs to the network namespace of whoever opens it.
func (b *Backend) openFile(path string, mode int) (int, error) {
	err := errors.ErrUnsupported // a stand-in for the kernel must not reach the real one
	fd := -1
	if b.isLive() {
		fd, err = b.within(func() (int, error) { return unix.Open(path, mode|unix.O_CLOEXEC, 0) })
	}
	if err != nil {
		return -1, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return fd, nil
}
