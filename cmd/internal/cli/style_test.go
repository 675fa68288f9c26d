package cli

import (
	"io"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
)

func TestStyles(t *testing.T) {
	type chosen struct {
		system            core.System
		iproute2, freeBSD profile.Profile
	}
	env := NewEnv(nil, io.Discard, io.Discard)
	for style, want := range map[string]chosen{
		"linux":           {core.Linux, profile.OwnIPRoute2, profile.OwnFreeBSD},
		"freebsd":         {core.FreeBSD, profile.OwnIPRoute2, profile.OwnFreeBSD},
		"iproute2-5.15":   {"", profile.Profile{Version: 515, Faithful: true}, profile.OwnFreeBSD},
		"iproute2-6.15.0": {"", profile.Profile{Version: 615, Faithful: true}, profile.OwnFreeBSD},
		"iproute2-42.1":   {"", profile.Profile{Version: profile.NewestIPRoute2, Faithful: true, Newer: true}, profile.OwnFreeBSD},
		"freebsd-14":      {core.FreeBSD, profile.OwnIPRoute2, profile.Profile{Version: 1403, Faithful: true}},
		"freebsd-15.0":    {core.FreeBSD, profile.OwnIPRoute2, profile.Profile{Version: 1500, Faithful: true}},
	} {
		if err := env.SetStyle(style); err != nil {
			t.Errorf("%s: %v", style, err)
		}
		if got := (chosen{env.Style, env.IPRoute2, env.FreeBSD}); got != want {
			t.Errorf("%s: got %+v, want %+v", style, got, want)
		}
	}
	for _, style := range []string{"solaris", "iproute2", "iproute2-5.10", "iproute2-6.x", "iproute2-6.100", "freebsd-12", "linux-6.1"} {
		if env.SetStyle(style) == nil {
			t.Errorf("%s was accepted", style)
		}
	}
}
