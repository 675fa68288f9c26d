package lab

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/vishvananda/netlink"
)

func TestCheck(t *testing.T) {
	t.Setenv("IFKIT_THROWAWAY_VM", "")
	for _, c := range []struct {
		shape Shape
		size  int
		want  string
	}{
		{Links, MaxInterfaces, "<nil>"},
		{Links, MaxInterfaces + 1, "IFKIT_THROWAWAY_VM"},
		{Routes, 1000000, "<nil>"},
		{Links, 0, "from 1"},
		{"ring", 3, "unknown shape"},
	} {
		if got := fmt.Sprint(Check(c.shape, c.size)); !strings.Contains(got, c.want) {
			t.Errorf("Check(%s, %d) = %s, want %s", c.shape, c.size, got, c.want)
		}
	}
	t.Setenv("IFKIT_THROWAWAY_VM", "1")
	if err := Check(Links, 128000); err != nil {
		t.Errorf("in a VM: %v", err)
	}
}

func newLab(t *testing.T) *Lab {
	l, err := New()
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func TestGrow(t *testing.T) {
	type census struct{ links, addresses, neighbours, routes int }
	for shape, want := range map[Shape]census{
		Links:     {601, 1202, 600, 0},
		Links4:    {601, 602, 600, 0},
		Links6:    {601, 602, 600, 0},
		Uplinks:   {601, 602, 600, 600},
		Addresses: {3, 606, 2, 2},
		Routes:    {3, 6, 2, 602},
	} {
		l := newLab(t)
		for _, size := range []int{7, 600} {
			if err := l.Grow(shape, size); err != nil {
				t.Fatal(err)
			}
		}
		var got census
		_ = l.Do(func() error { // A failed dump shows as a wrong count.
			links, _ := netlink.LinkList()
			addresses, _ := netlink.AddrList(nil, netlink.FAMILY_ALL)
			neighbours, _ := netlink.NeighList(0, netlink.FAMILY_ALL)
			routes, _ := netlink.RouteList(nil, netlink.FAMILY_V4)
			got = census{len(links), len(addresses), 0, len(routes)}
			for _, n := range neighbours {
				if n.State == netlink.NUD_PERMANENT {
					got.neighbours++
				}
			}
			return nil
		})
		if got != want {
			t.Errorf("%s: got %+v, want %+v", shape, got, want)
		}
		if l.Grow(shape, 8) == nil {
			t.Errorf("%s shrank", shape)
		}
	}
}

func TestBatchReportsAFailure(t *testing.T) {
	err := newLab(t).Do(func() error {
		return inBatch(func(b *batch) {
			for i := range 2000 {
				b.address(numbered("missing", i), subnet4(i, 1))
			}
		})
	})
	if want := "add an address: no such device"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
