package printer

import (
	"net/netip"
	"testing"
)

func TestNetworkNames(t *testing.T) {
	names := Names{Networks: map[uint32]string{127: "net", 0x0a000080: "half"}}
	for prefix, want := range map[string]string{"127.0.0.0/8": "net", "127.0.0.0/16": "", "10.0.0.128/25": "half"} {
		if got := names.networkName(netip.MustParsePrefix(prefix)); got != want {
			t.Errorf("%s: got %q, want %q", prefix, got, want)
		}
	}
}
