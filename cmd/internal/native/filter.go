package native

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/core"
)

// filter is the flags that several listings share.
type filter struct {
	ipv4, ipv6 bool
	prefixes   []netip.Prefix
	macs       []core.HardwareAddr
	states     []string
	protocols  []core.Protocol
}

func (f *filter) addFamilyFlags(command *cobra.Command) {
	command.Flags().BoolVarP(&f.ipv4, "ipv4", "4", false, "only IPv4")
	command.Flags().BoolVarP(&f.ipv6, "ipv6", "6", false, "only IPv6")
}

func (f *filter) addPrefixFlag(command *cobra.Command, usage string) {
	command.Flags().Func("prefix", usage, listFlag(&f.prefixes, parsePrefix))
}

func (f *filter) addMACFlag(command *cobra.Command) {
	command.Flags().Func("mac", "only this `MAC`, in any common spelling, or those that start so", listFlag(&f.macs, core.ParseHardwareAddr))
}

func (f *filter) addProtocolFlag(command *cobra.Command, rows string) {
	command.Flags().Func("protocol", "only "+rows+" that this `PROTOCOL` installed, such as kernel, static or bgp", listFlag(&f.protocols, parseProtocol))
}

func (f *filter) addStateFlag(command *cobra.Command, states ...string) {
	parse := func(text string) (string, error) { return oneOf(text, states...) }
	command.Flags().Func("state", "only this `STATE`: "+strings.Join(states, ", "), listFlag(&f.states, parse))
	completeFlag(command, "state", completeList(states))
}

// parsePrefix takes an address for the prefix that holds only it.
func parsePrefix(text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(text); err == nil && addr.Zone() == "" {
		return netip.PrefixFrom(addr, addr.BitLen()), nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return prefix, fmt.Errorf("%q is not an address or a prefix such as 192.0.2.0/24", text)
	}
	return prefix, nil
}

func (f *filter) family() core.Family {
	switch {
	case f.ipv4 == f.ipv6:
		return core.AnyFamily
	case f.ipv4:
		return core.IPv4
	}
	return core.IPv6
}

func (f *filter) hasAddr(addr netip.Addr) bool {
	return f.hasPrefix(netip.PrefixFrom(addr, addr.BitLen()))
}

func (f *filter) hasPrefix(inner netip.Prefix) bool {
	return len(f.prefixes) == 0 || slices.ContainsFunc(f.prefixes, func(outer netip.Prefix) bool {
		return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
	})
}

func (f *filter) hasMAC(mac core.HardwareAddr) bool {
	return len(f.macs) == 0 || slices.ContainsFunc(f.macs, func(start core.HardwareAddr) bool {
		return strings.HasPrefix(string(mac), string(start))
	})
}

func (f *filter) hasState(state string) bool { return admits(f.states, state) }

// admits reports whether a filter's values are none, or include this one.
func admits[T comparable](values []T, value T) bool {
	return len(values) == 0 || slices.Contains(values, value)
}
