//go:build linux || freebsd

package main

import (
	"slices"
	"testing"
)

func TestModuleFiles(t *testing.T) {
	const index = "k/sit.ko: k/tunnel4.ko k/ip_tunnel.ko\nk/ipip.ko.xz: k/tunnel4.ko\nk/dummy.ko:\nk/sound.ko:\n"
	got, err := moduleFiles(index, []string{"sit", "ipip", "dummy"})
	if want := []string{"k/dummy.ko", "k/ip_tunnel.ko", "k/ipip.ko.xz", "k/sit.ko", "k/tunnel4.ko"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := moduleFiles(index, []string{"vrf"}); err == nil {
		t.Error("a missing module was accepted")
	}
}

func TestKernelPayload(t *testing.T) {
	image := append(make([]byte, 2*512+3), "xz"...)
	image[0x1f1], image[0x248] = 1, 3
	copy(image[0x202:], "HdrS")
	if got, err := kernelPayload(image); string(got) != "xz" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, bad := range [][]byte{nil, image[:1000], make([]byte, 4096)} {
		if _, err := kernelPayload(bad); err == nil {
			t.Errorf("%d bytes that are no kernel were accepted", len(bad))
		}
	}
}
