//go:build linux

package linux

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"io"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/inplace"
)

// ifInet6 lists IPv6 addresses in the order of a hash table with a secret seed,
// so nothing else can tell that order.
const ifInet6 = "/proc/thread-self/net/if_inet6"

type addressOnLink struct {
	addr [16]byte
	link int
}

// listOrder holds the line of each address, from 1.
type listOrder map[addressOnLink]uint32

// readListOrder ignores errors: the order is a nicety, and /proc may be hidden.
// The file lists every link's addresses, so one link must have some to order.
func (b *Backend) readListOrder(ctx context.Context, link int) listOrder {
	if link != 0 && !b.hasSeveralIPv6(ctx, link) {
		return nil
	}
	fd, err := b.within(func() (int, error) { return unix.Open(ifInet6, unix.O_RDONLY|unix.O_CLOEXEC, 0) })
	if err != nil {
		return nil
	}
	file := os.NewFile(uintptr(fd), ifInet6)
	defer func() { _ = file.Close() }()
	return parseListOrder(file)
}

// listOrderOfAllLinks is for a watch, which reads single links again too often
// to read the whole file for each.
func (b *Backend) listOrderOfAllLinks(ctx context.Context, link int) listOrder {
	if link != 0 || b.listOrder == nil {
		return nil
	}
	return b.listOrder(ctx, link)
}

func (b *Backend) hasSeveralIPv6(ctx context.Context, link int) bool {
	count := 0
	for a, err := range b.Addresses(ctx, core.AddressFilter{Family: core.IPv6, LinkIndex: link}) {
		if err == nil && a.LinkIndex == link {
			count++
		}
	}
	return count > 1
}

func parseListOrder(file io.Reader) listOrder {
	order := listOrder{}
	lines := bufio.NewScanner(file)
	for number := uint32(1); lines.Scan(); number++ {
		digits, rest, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		index, _, _ := bytes.Cut(rest, []byte(" "))
		var raw [16]byte
		addr, addrErr := hex.AppendDecode(raw[:0], digits)
		if link, err := strconv.ParseInt(string(index), 16, 32); err == nil && addrErr == nil && len(addr) == len(raw) {
			order[addressOnLink{raw, int(link)}] = number
		}
	}
	return order
}

// withListOrder calls read at the first IPv6 address.
func withListOrder(rows inplace.Stream[core.Address], read func() listOrder) inplace.Stream[core.Address] {
	return func(visit func(*core.Address) bool) error {
		order := sync.OnceValue(read)
		return rows(func(a *core.Address) bool {
			if addr := a.Prefix.Addr(); addr.Is6() {
				a.ListOrder = order()[addressOnLink{addr.As16(), a.LinkIndex}]
			}
			return visit(a)
		})
	}
}
