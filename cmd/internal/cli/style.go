package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/cmd/internal/systool"
	"github.com/ifkit/ifkit/core"
)

// StyleVariable is the environment's --style, which links obey too.
const StyleVariable = "IFKIT_STYLE"

// newestFreeBSD14 is what a plain freebsd-14 stands for.
const newestFreeBSD14 = 1403

// StyleExamples are values of --style, for completion.
func StyleExamples() []string {
	return []string{
		"host", "linux", "freebsd", "iproute2-5.15", "iproute2-6.1", "iproute2-6.15",
		"iproute2-" + profile.NewestIPRoute2.String(), "freebsd-13", "freebsd-14", "freebsd-15",
	}
}

// SetStyle chooses the wording of the classic tools, in place of any earlier choice.
func (e *Env) SetStyle(style string) error {
	e.Style, e.ColorsByDefault = "", nil
	e.IPRoute2, e.FreeBSD = profile.OwnIPRoute2, profile.OwnFreeBSD
	if style == "host" {
		e.FollowHost(systool.Find("ip", nil))
		return nil
	}
	return e.AdjustStyle(style)
}

// AdjustStyle changes only what the style names.
func (e *Env) AdjustStyle(style string) error {
	product, release, _ := strings.Cut(style, "-")
	version, versioned := profile.ParseVersion(release)
	switch {
	case style == "" || style == "host":
	case style == string(core.Linux) || style == string(core.FreeBSD):
		e.Style = core.System(style)
	case product == "iproute2" && versioned:
		if version < profile.OldestIPRoute2 {
			return fmt.Errorf("the oldest iproute2 that ifkit knows is %v", profile.OldestIPRoute2)
		}
		e.IPRoute2, e.ColorsByDefault = profile.IPRoute2(version), nil
	case product == "freebsd" && versioned:
		if version < profile.OldestFreeBSD {
			return fmt.Errorf("the oldest FreeBSD that ifkit knows is %v", profile.OldestFreeBSD)
		}
		if release == "14" {
			version = newestFreeBSD14
		}
		e.Style, e.FreeBSD = core.FreeBSD, profile.FreeBSD(version)
	default:
		return errors.New("not linux, freebsd, host, or a release such as iproute2-6.15 or freebsd-14.3")
	}
	return nil
}

// FollowHost chooses the wording of this host's own tools. The ip may be nil.
func (e *Env) FollowHost(ip *systool.Tool) {
	e.IPRoute2, e.FreeBSD = ip.Profile(), systool.RunningFreeBSD()
	if ip != nil && ip.Imitable() {
		e.ColorsByDefault = ip.ColorsTerminal
	}
}
