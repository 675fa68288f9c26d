package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"net/netip"
	"slices"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// This file has what the messages about routing share.

func withNumber(list core.Settings, definition *setting.Definition, number uint64) core.Settings {
	return append(list, core.Setting{Name: definition.Name, Number: number})
}

func withText(list core.Settings, definition *setting.Definition, text string) core.Settings {
	return append(list, core.Setting{Name: definition.Name, Text: text})
}

func withNonZero(list core.Settings, definition *setting.Definition, number uint64) core.Settings {
	if number == 0 {
		return list
	}
	return withNumber(list, definition, number)
}

// omitUnknownRouting notes something of a newer kernel, unless the row already lacks more.
func omitUnknownRouting(omitted *string, what string, number uint16) {
	if *omitted == "" {
		*omitted = setting.Unknown + what + " " + strconv.Itoa(int(number))
	}
}

// networkNumber reads a big-endian number of size bytes.
func networkNumber(attrs *Attrs, size int) (number uint64) {
	if attrs.Holds(size) {
		for _, b := range attrs.Data[:size] {
			number = number<<8 | uint64(b)
		}
	}
	return number
}

func addNetworkNumber(b *netlink.Builder, kind uint16, size int, number uint64) {
	var raw [8]byte
	binary.BigEndian.PutUint64(raw[:], number)
	b.Bytes(kind, raw[8-size:])
}

func modelFamily(family uint8) core.Family {
	switch family {
	case familyIPv4:
		return core.IPv4
	case familyIPv6:
		return core.IPv6
	}
	return core.AnyFamily
}

func familyNumber(family core.Family) uint8 {
	switch family {
	case core.IPv4:
		return familyIPv4
	case core.IPv6:
		return familyIPv6
	}
	return familyUnspecified
}

// unwritable is the error for a value that the kernel would cut short or ignore.
func unwritable(format string, values ...any) error {
	return fmt.Errorf("%w: %s", fs.ErrInvalid, fmt.Sprintf(format, values...))
}

// checkRouting refuses a list that holds a setting of another group, one twice,
// or a value of the wrong type.
func checkRouting(list core.Settings, group setting.Group) error {
	for i, s := range list {
		definition := group.Find(s.Name)
		switch {
		case definition == nil:
			return fmt.Errorf("setting %q: %w", s.Name, errors.ErrUnsupported)
		case !definition.Repeats && slices.ContainsFunc(list[:i], func(earlier core.Setting) bool { return earlier.Name == s.Name }):
			return unwritable("setting %q is given twice", s.Name)
		case definition.Type <= setting.LinkIndex && s.Text != "":
			return unwritable("setting %q takes a Number, not the Text %q", s.Name, s.Text)
		case definition.Type > setting.LinkIndex && (s.Text == "" || s.Number != 0):
			return unwritable("setting %q takes a Text and no Number", s.Name)
		}
	}
	return nil
}

func needBits(s core.Setting, most int) error {
	if bits.Len64(s.Number) > most {
		return unwritable("setting %q: %d does not fit in %d bits", s.Name, s.Number, most)
	}
	return nil
}

func settingAddr(s core.Setting, family core.Family) (netip.Addr, error) {
	addr, err := netip.ParseAddr(s.Text)
	if err != nil || core.FamilyOf(addr) != family || addr.Zone() != "" {
		return netip.Addr{}, unwritable("setting %q: %q is not an %v address", s.Name, s.Text, family)
	}
	return addr, nil
}

// needIndexOfName refuses a link that is given only by its name, which is for reading.
func needIndexOfName(index int, name string) error {
	if index == 0 && name != "" {
		return unwritable("link %q is given without its index", name)
	}
	if index < 0 || int(int32(index)) != index {
		return unwritable("%d is not a link's index", index)
	}
	return nil
}
