package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

// vlanHost is a host of VLANs, each with an ARP and an NDP entry. Its messages
// are a real kernel's, with other numbers and names.
func vlanHost(t testing.TB, vlans int) *bsdreplay.Recording {
	const linksKey, arpKey, ndpKey = "4.17.0.0.3.0", "4.17.0.2.2.1024", "4.17.0.28.2.1024"
	recording := load(t, "mixed")
	first := func(table []byte) []byte { return slices.Clone(table[:binary.LittleEndian.Uint16(table)]) }
	link, arp, ndp := first(recording.Sysctls[linksKey]), first(recording.Sysctls[arpKey]), first(recording.Sysctls[ndpKey])
	const vlanType = 135
	link[16], link[168+4], arp[168+4] = vlanType, vlanType, vlanType
	var links, arps, ndps []byte
	for index := 1; index <= vlans; index++ {
		name := "vlan" + strconv.Itoa(index)
		link[168+5], link[168+6] = byte(len(name)), 6
		copy(link[168+8:], name+"\x02\x00\x00\x00\x00\x01")
		binary.LittleEndian.PutUint16(link[12:], uint16(index))
		binary.LittleEndian.PutUint16(link[168+2:], uint16(index))
		links = append(links, link...)

		newest := uint16(vlans + 1 - index) // the kernel lists the newest link's entries first
		copy(arp[152+4:], []byte{10, byte(newest >> 8), byte(newest), 1})
		binary.LittleEndian.PutUint16(arp[168+2:], newest)
		binary.BigEndian.PutUint16(ndp[152+8+4:], newest)
		binary.LittleEndian.PutUint16(ndp[184+2:], newest)
		arps, ndps = append(arps, arp...), append(ndps, ndp...)
	}
	recording.Sysctls = map[string][]byte{linksKey: links, arpKey: arps, ndpKey: ndps}
	recording.Sysctls["net.link.generic.system.ifcount"] = binary.LittleEndian.AppendUint32(nil, uint32(vlans))
	return recording
}

// meter notes each request, and the time that the stand-in for the kernel takes.
type meter struct {
	bsdkernel.Kernel
	requests []string
	spent    time.Duration
}

func (m *meter) Sysctl(mib []int32, into []byte) (int, error) {
	started := time.Now()
	defer func() { m.spent += time.Since(started) }()
	m.requests = append(m.requests, bsdreplay.MIBKey(mib))
	return m.Kernel.Sysctl(mib, into)
}

func (m *meter) SysctlByName(name string, into []byte) (int, error) {
	m.requests = append(m.requests, name)
	return m.Kernel.SysctlByName(name, into)
}

func (m *meter) Ioctl(call bsdkernel.Ioctl) error {
	m.requests = append(m.requests, "ioctl")
	return m.Kernel.Ioctl(call)
}

func metered(t *testing.T, recording *bsdreplay.Recording, line string, wantLines int) []string {
	t.Helper()
	m := &meter{Kernel: recording.Kernel(recording.Find(nil))}
	if got := runOn(m, strings.Fields(line)...); got.Status != 0 || strings.Count(got.Stdout, "\n") != wantLines {
		t.Fatalf("%s: %d lines, want %d; status %d: %s", line, strings.Count(got.Stdout, "\n"), wantLines, got.Status, got.Stderr)
	}
	return m.requests
}

func TestRequestsDoNotGrowWithTheHost(t *testing.T) {
	small, large := vlanHost(t, 500), vlanHost(t, 5000)
	for line, header := range map[string]int{"arp -na": 0, "arp -a": 0, "ndp -an": 1, "ip -br link": 0} {
		few, many := metered(t, small, line, 500+header), metered(t, large, line, 5000+header)
		if !slices.Equal(few, many) || len(many) > 6 {
			t.Errorf("%s asks %q of 500 links, and %q of 5,000", line, few, many)
		}
	}
}

func TestOneLinkOrHostDumpsNoOtherLinks(t *testing.T) {
	host := vlanHost(t, 5000)
	for line, lines := range map[string]int{"arp -n -i vlan77 -a": 1, "arp -n 10.0.77.1": 1, "ndp -n 2001:db8:4d:0:1111:2222:3333:4444": 2, "ip -br address show dev vlan77": 1} {
		for _, request := range metered(t, host, line, lines) {
			if strings.HasSuffix(request, ".3.0") || strings.HasPrefix(line, "arp") && strings.HasPrefix(request, "4.17.0.28.") {
				t.Errorf("%s asks for all of %s", line, request)
			}
		}
	}
}

func discard(t testing.TB, kernel bsdkernel.Kernel, argv []string) {
	if status := run(cli.NewEnv(nil, io.Discard, io.Discard), kernel, argv); status != 0 {
		t.Fatalf("%q: status %d", argv, status)
	}
}

func TestListingsAllocateNothingPerRow(t *testing.T) {
	const vlans = 5000
	host := vlanHost(t, vlans)
	kernel := host.Kernel(host.Find(nil))
	for _, line := range []string{"arp -na", "arp --libxo json -na", "ndp -an"} {
		if count := testing.AllocsPerRun(2, func() { discard(t, kernel, strings.Fields(line)) }); count > vlans/20 {
			t.Errorf("%s allocates %.0f times for %d rows", line, count, vlans)
		}
	}
}

// BenchmarkListing reports ifkit's own time for each row and each interface:
// a VLAN is one of both. The target is 500 ns at every size.
func BenchmarkListing(b *testing.B) {
	for _, line := range []string{"arp -na", "ndp -an"} {
		for _, vlans := range []int{1500, 6000, 15000, 60000} {
			b.Run(fmt.Sprintf("%s/%d", line, vlans), func(b *testing.B) {
				host := vlanHost(b, vlans)
				kernel, argv := &meter{Kernel: host.Kernel(host.Find(nil))}, strings.Fields(line)
				discard(b, kernel, argv) // the replay filters its tables once
				kernel.spent = 0
				b.ReportAllocs()
				for b.Loop() {
					discard(b, kernel, argv)
				}
				b.ReportMetric(float64(b.Elapsed()-kernel.spent)/float64(b.N)/float64(2*vlans), "ns/row-or-interface")
			})
		}
	}
}
