package main

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A table is the family, operation and argument of a routing sysctl.
type table [3]int32

var tables = map[string]table{
	"names":       {unix.AF_LINK, unix.NET_RT_IFLIST, 0},
	"interfaces":  {0, unix.NET_RT_IFLIST, 0},
	"neighbours4": {unix.AF_INET, unix.NET_RT_FLAGS, unix.RTF_LLINFO},
	"neighbours6": {unix.AF_INET6, unix.NET_RT_FLAGS, unix.RTF_LLINFO},
	"routes":      {0, unix.NET_RT_DUMP, 0},
}

var buffer []byte

func dump(name string) error {
	if name == "lookup-per-entry" {
		return lookupPerEntry()
	}
	t, ok := tables[name]
	if !ok {
		return errors.New("want names, interfaces, neighbours4, neighbours6, routes or lookup-per-entry")
	}
	_, err := t.fetch()
	return err
}

// lookupPerEntry makes the requests that arp made until 2014, when it called
// if_indextoname, and so listed every interface, once for each entry.
func lookupPerEntry() error {
	rest, err := tables["neighbours4"].fetch()
	entries := 0
	for ; len(rest) > 0; rest = rest[binary.NativeEndian.Uint16(rest):] {
		entries++
	}
	for ; entries > 0 && err == nil; entries-- {
		_, err = tables["interfaces"].fetch()
	}
	return err
}

// fetch asks for the table's size and then for the table, as every reader must.
func (t table) fetch() ([]byte, error) {
	size, err := t.sysctl(nil)
	if err != nil {
		return nil, err
	}
	if size >= len(buffer) {
		buffer = make([]byte, size+size/8+1)
	}
	size, err = t.sysctl(buffer)
	return buffer[:size], err
}

func (t table) sysctl(into []byte) (int, error) {
	mib := [...]int32{unix.CTL_NET, unix.AF_ROUTE, 0, t[0], t[1], t[2]}
	size := uintptr(len(into))
	_, _, errno := unix.Syscall6(unix.SYS___SYSCTL, uintptr(unsafe.Pointer(&mib)), uintptr(len(mib)),
		uintptr(unsafe.Pointer(unsafe.SliceData(into))), uintptr(unsafe.Pointer(&size)), 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(size), nil
}
