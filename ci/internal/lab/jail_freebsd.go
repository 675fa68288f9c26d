package lab

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// isolation holds a VNET jail, which lives as long as a process is in it. The
// keeper is that process, and ends when its input is closed.
type isolation struct {
	jid         int
	keeper      *exec.Cmd
	keeperInput io.Closer
}

// Flags of jail_set(2).
const (
	jailCreate = 1
	jailUpdate = 2
)

func (l *Lab) open() (err error) {
	// Labs nest, and a jail must allow fewer children than its parent does.
	for _, children := range []int{1000, 16, 0} {
		l.jid, err = jailSet(jailCreate, map[string][]byte{
			"path": []byte("/\x00"), "vnet": int32Value(1), "children.max": int32Value(children),
			"allow.raw_sockets": nil, "persist": nil,
		})
		if !errors.Is(err, unix.EPERM) {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("a VNET jail needs root and a kernel with VIMAGE: %w", err)
	}
	l.keeper = exec.Command("/bin/sh", "-c", "read line")
	l.keeperInput, err = l.keeper.StdinPipe()
	if err == nil {
		l.keeper.SysProcAttr = &syscall.SysProcAttr{Jail: l.jid}
		err = l.keeper.Start()
	}
	if err == nil {
		_, err = jailSet(jailUpdate, map[string][]byte{"jid": int32Value(l.jid), "nopersist": nil})
	}
	if err == nil {
		err = l.Run(exec.Command("/sbin/ifconfig", "lo0", "inet", "127.0.0.1/8", "up"))
	}
	if err != nil {
		return errors.Join(err, l.Close())
	}
	return nil
}

// Close removes the jail and ends every process in it.
func (l *Lab) Close() error {
	if _, _, errno := unix.Syscall(unix.SYS_JAIL_REMOVE, uintptr(l.jid), 0, 0); errno != 0 {
		return os.NewSyscallError("jail_remove", errno)
	}
	if l.keeper.Process != nil {
		_ = l.keeper.Wait() // It was just killed.
	}
	return nil
}

// JailID returns the number of the lab's jail.
func (l *Lab) JailID() int { return l.jid }

// Supervise calls run, which must start cmd and wait for it, so that cmd runs
// inside the lab and dies with this process.
func (l *Lab) Supervise(cmd *exec.Cmd, run func() error) (err error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Jail, cmd.SysProcAttr.Pdeathsig = l.jid, syscall.SIGKILL
	if cmd.Dir == "" { // Entering a jail changes to its root.
		cmd.Dir, err = os.Getwd()
		if err != nil {
			return err
		}
	}
	return run()
}

// Only a whole process can enter a jail, so a lab grows by running this
// program again inside it, with its orders in this variable.
const ordersVariable = "IFKIT_LAB_ORDERS"

func (l *Lab) add(shape Shape, from, to int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%s %d %d", ordersVariable, shape, from, to))
	cmd.Stderr = os.Stderr
	return l.Run(cmd)
}

func init() {
	orders := os.Getenv(ordersVariable)
	if orders == "" {
		return
	}
	if err := obey(orders); err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func obey(orders string) error {
	if own, err := unix.SysctlUint32("security.jail.vnet"); err != nil || own == 0 {
		return errors.New("refusing to change a host's own network")
	}
	var shape Shape
	var from, to int
	if _, err := fmt.Sscan(orders, &shape, &from, &to); err != nil {
		return fmt.Errorf("%s: %w", ordersVariable, err)
	}
	if err := Check(shape, to); err != nil {
		return err
	}
	return plans[shape].add(from, to)
}

func jailSet(flags uintptr, parameters map[string][]byte) (jid int, err error) {
	var vectors []unix.Iovec
	for name, value := range parameters {
		for _, b := range [][]byte{[]byte(name + "\x00"), value} {
			vector := unix.Iovec{Base: unsafe.SliceData(b)}
			vector.SetLen(len(b))
			vectors = append(vectors, vector)
		}
	}
	id, _, errno := unix.Syscall(unix.SYS_JAIL_SET, uintptr(unsafe.Pointer(&vectors[0])), uintptr(len(vectors)), flags)
	if errno != 0 {
		return 0, os.NewSyscallError("jail_set", errno)
	}
	return int(id), nil
}

func int32Value(n int) []byte { return binary.NativeEndian.AppendUint32(nil, uint32(n)) }
