//go:build linux

package linux

import (
	"encoding/binary"
	"encoding/hex"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
)

// xdpInfos describes programs for one listing. Many links often share one.
type xdpInfos map[uint32]*core.XDPInfo

func (known xdpInfos) describe(programs []core.XDPProgram) {
	for i := range programs {
		info, asked := known[programs[i].ID]
		if !asked {
			info = readXDPInfo(programs[i].ID)
			known[programs[i].ID] = info
		}
		if info != nil {
			programs[i].Info = new(*info)
		}
	}
}

// readXDPInfo returns nil without CAP_SYS_ADMIN, or if the program has gone.
func readXDPInfo(id uint32) *core.XDPInfo {
	byID := struct{ id, next, flags uint32 }{id: id}
	fd, _, errno := unix.Syscall(unix.SYS_BPF, unix.BPF_PROG_GET_FD_BY_ID, uintptr(unsafe.Pointer(&byID)), unsafe.Sizeof(byID))
	if errno != 0 {
		return nil
	}
	defer func() { _ = unix.Close(int(fd)) }()

	// Offsets in struct bpf_prog_info. An older kernel leaves the later ones 0.
	const tag, jitedLength, loadTime, uid, name, btfID, size = 8, 16, 40, 48, 64, 128, 136
	info := new([size]byte)
	var pinner runtime.Pinner // the kernel gets its address as a number
	pinner.Pin(info)
	defer pinner.Unpin()
	query := struct {
		fd, size uint32
		info     uint64
	}{uint32(fd), size, uint64(uintptr(unsafe.Pointer(info)))}
	if _, _, errno := unix.Syscall(unix.SYS_BPF, unix.BPF_OBJ_GET_INFO_BY_FD, uintptr(unsafe.Pointer(&query)), unsafe.Sizeof(query)); errno != 0 {
		return nil
	}
	order := binary.NativeEndian
	return &core.XDPInfo{
		Name: unix.ByteSliceToString(info[name : name+unix.BPF_OBJ_NAME_LEN]), Tag: hex.EncodeToString(info[tag : tag+unix.BPF_TAG_SIZE]),
		Compiled: order.Uint32(info[jitedLength:]) != 0, LoadedAfter: order.Uint64(info[loadTime:]),
		UID: order.Uint32(info[uid:]), BTFID: order.Uint32(info[btfID:]),
	}
}
