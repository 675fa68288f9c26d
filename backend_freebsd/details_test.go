package freebsd

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

func kindsHost(t *testing.T, name string) *bsdreplay.Recording {
	t.Helper()
	recording, err := bsdreplay.Load(bsdreplay.Dir(name))
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

// ioctlHook hands each ioctl to a function, with its number and its interface.
type ioctlHook struct {
	bsdkernel.Kernel
	answer func(call bsdkernel.Ioctl, number uint8, name string) error
}

func (k ioctlHook) Ioctl(call bsdkernel.Ioctl) error {
	return k.answer(call, uint8(call.Request), string(bytes.TrimRight(call.Arg[:bsdkernel.NameSize], "\x00")))
}

func linksByName(t *testing.T, kernel bsdkernel.Kernel, filter core.LinkFilter) map[string]core.Link {
	t.Helper()
	links := map[string]core.Link{}
	for link, err := range New(kernel).Links(t.Context(), filter) {
		if err != nil {
			t.Fatal(err)
		}
		links[link.Name] = link
	}
	return links
}

func TestDetailsTieLinksTogether(t *testing.T) {
	for _, recording := range []string{"kinds", "kinds386"} {
		kernel := kernelOf(kindsHost(t, recording))
		links := linksByName(t, kernel, core.LinkFilter{With: core.WithDetails | core.WithStats})
		// The bridge only copies frames to epair902a, and epair900b is promiscuous by request.
		for port, master := range map[string]string{
			"epair901a": "bridge900", "epair901b": "bridge900", "epair903a": "lagg900", "epair905a": "trunk",
			"epair902a": "", "epair900b": "", "gif900": "",
		} {
			alone := linksByName(t, kernel, core.LinkFilter{Name: port, With: core.WithDetails})[port]
			for _, link := range []core.Link{links[port], alone} {
				if link.Name != port || link.Master != links[master].Index || link.MasterKind != links[master].Kind {
					t.Errorf("%s: %s has master %d of kind %q, not %s", recording, port, link.Master, link.MasterKind, master)
				}
			}
		}
		if links["wan0.7"].Parent != core.Some(links["wan0"].Index) || links["vlan902"].Parent.Valid || links["trunk"].Kind != "lagg" {
			t.Errorf("%s: parents %v and %v, kind %q", recording, links["wan0.7"].Parent, links["vlan902"].Parent, links["trunk"].Kind)
		}

		var back map[string]core.Link
		stored, err := json.Marshal(links)
		err = errors.Join(err, json.Unmarshal(stored, &back))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(links, back, cmpopts.EquateComparable(netip.Addr{})); diff != "" {
			t.Errorf("%s changed in JSON:\n%s", recording, diff)
		}
		if bytes.Contains(stored, []byte("secret")) {
			t.Errorf("%s: the model holds a CARP key", recording)
		}
	}
}

func TestALinkIsAskedOnlyWhatIsNeeded(t *testing.T) {
	kernel := kernelOf(kindsHost(t, "kinds"))
	for parts, want := range map[core.LinkParts]map[string]int{
		core.WithStats:        {},
		core.WithBriefDetails: {"vlan901": 3, "lo900": 3, "edsc900": 5},
		core.WithDetails:      {"vlan901": 7, "lo900": 5, "edsc900": 7},
	} {
		asked := map[string]int{}
		linksByName(t, ioctlHook{kernel, func(call bsdkernel.Ioctl, _ uint8, name string) error {
			if len(want) == 0 || want[name] != 0 {
				asked[name]++
			}
			return kernel.Ioctl(call)
		}}, core.LinkFilter{With: parts})
		if !maps.Equal(asked, want) {
			t.Errorf("parts %#x cost %v ioctls, not %v", parts, asked, want)
		}
	}
}

// withLinkChanged answers a dump of that one link by change of the recorded one.
type withLinkChanged struct {
	bsdkernel.Kernel
	index  int
	change func(dump []byte) []byte
}

func (k withLinkChanged) Sysctl(mib []int32, into []byte) (int, error) {
	n, err := k.Kernel.Sysctl(mib, into)
	if err == nil && slices.Equal(mib, bsdkernel.RouteMIB(bsdkernel.AFLink, bsdkernel.OpInterfaces, k.index)) {
		n = copy(into, k.change(into[:n]))
	}
	return n, err
}

func TestALinkThatChangesUnderItsIoctls(t *testing.T) {
	kernel := kernelOf(kindsHost(t, "kinds"))
	filter := core.LinkFilter{With: core.WithDetails}
	all := linksByName(t, kernel, filter)
	const victim, newName = "vlan901", "renamed"
	for answered := range 7 {
		list := func(change func([]byte) []byte) map[string]core.Link {
			left := answered
			return linksByName(t, ioctlHook{withLinkChanged{kernel, all[victim].Index, change}, func(call bsdkernel.Ioctl, _ uint8, name string) error {
				switch name {
				case victim:
					left--
					if left < 0 {
						return bsdkernel.ENXIO
					}
				case newName:
					copy(call.Arg, victim)
				}
				return kernel.Ioctl(call)
			}}, filter)
		}
		if links := list(func([]byte) []byte { return nil }); len(links) != len(all)-1 || links[victim].Index != 0 {
			t.Errorf("gone after %d answers: %d of %d links are listed", answered, len(links), len(all))
		}
		links := list(func(dump []byte) []byte { return bytes.Replace(dump, []byte(victim), []byte(newName), 1) })
		if diff := cmp.Diff(all[victim].Details, links[newName].Details); diff != "" || len(links) != len(all) {
			t.Errorf("renamed after %d answers: %d of %d links are listed\n%s", answered, len(links), len(all), diff)
		}
		// A driver's own ENXIO must not cost the row.
		if links := list(func(dump []byte) []byte { return dump }); len(links) != len(all) {
			t.Errorf("refusing after %d answers: %d of %d links are listed", answered, len(links), len(all))
		}
	}
}

func TestWhatCannotBeShownIsNamed(t *testing.T) {
	const capabilities, vlan, i2c, media = 31, 58, 61, 139
	for _, c := range []struct {
		link, driver string
		number       uint8
		answer       func(bsdkernel.Ioctl) error
		want         string
	}{
		{link: "edsc900", driver: "wlan0", want: "wireless settings"},
		{"edsc900", "ix0", i2c, func(call bsdkernel.Ioctl) error { call.Buffer[8] = 3; return nil }, "transceiver"},
		{"edsc900", "ix0", i2c, func(bsdkernel.Ioctl) error { return bsdkernel.ENXIO }, ""},
		{"edsc900", "mce0", capabilities, func(call bsdkernel.Ioctl) error { call.Arg[22] = 2; return nil }, "named capabilities"},
		{"edsc900", "en0", media, func(call bsdkernel.Ioctl) error {
			call.Arg[16], call.Arg[28], call.Arg[32] = 0xa0, 0xa0, 1
			return nil
		}, "medium 0xa0"},
		{"vlan901", "", vlan, func(bsdkernel.Ioctl) error { return bsdkernel.EINVAL }, "VLAN settings"},
	} {
		recording := kindsHost(t, "kinds")
		kernel := kernelOf(recording)
		for key, value := range recording.Sysctls {
			if c.driver != "" && strings.HasPrefix(string(value), c.link) {
				recording.Sysctls[key] = []byte(c.driver + "\x00")
			}
		}
		link := linksByName(t, ioctlHook{kernel, func(call bsdkernel.Ioctl, number uint8, name string) error {
			if name == c.link && number == c.number {
				return c.answer(call)
			}
			if err := kernel.Ioctl(call); !errors.Is(err, bsdreplay.ErrNotRecorded) {
				return err
			}
			return bsdkernel.EINVAL
		}}, core.LinkFilter{Name: c.link, With: core.WithDetails | core.WithTransceiver})[c.link]
		if link.Details.Omitted != c.want {
			t.Errorf("%s as %q omits %q, not %q", c.link, c.driver, link.Details.Omitted, c.want)
		}
	}
}

func TestAFaultIsNotAMissingDetail(t *testing.T) {
	kernel := ioctlHook{kernelOf(kindsHost(t, "kinds")), func(bsdkernel.Ioctl, uint8, string) error { return bsdkernel.EMFILE }}
	var linksErr, addressesErr error
	for _, linksErr = range New(kernel).Links(t.Context(), core.LinkFilter{With: core.WithDetails}) {
	}
	for _, addressesErr = range New(kernel).Addresses(t.Context(), core.AddressFilter{With: core.WithDetails}) {
	}
	if !errors.Is(linksErr, bsdkernel.EMFILE) || !errors.Is(addressesErr, bsdkernel.EMFILE) {
		t.Errorf("the listings ended with %v and %v", linksErr, addressesErr)
	}
}
