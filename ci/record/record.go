package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/ifkit/ifkit"
	freebsd "github.com/ifkit/ifkit/backend_freebsd"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

const attempts = 10

func record(kernel bsdkernel.Kernel, commands, exchanges [][]string) (*bsdreplay.Recording, error) {
	if len(exchanges) > 0 && number(kernel, "security.jail.jailed") == 0 && os.Getenv("IFKIT_THROWAWAY_VM") != "1" {
		return nil, errors.New("exchanges change the host's network: run in a jail, or in a VM with IFKIT_THROWAWAY_VM=1")
	}
	recording, clockOffset, err := readTables(kernel)
	if err != nil {
		return nil, err
	}
	for _, argv := range commands {
		command, err := runInOneSecond(kernel, argv)
		if err != nil {
			return nil, err
		}
		// The two clocks tick at different moments, and the kernel turned each
		// IPv6 expiry into Unix time by their difference during the dump.
		command.Unix = command.Uptime + clockOffset
		recording.Commands = append(recording.Commands, command)
	}
	after, _, err := readTables(kernel)
	if err != nil {
		return nil, err
	}
	for key, table := range recording.Sysctls {
		movesWithClock := key == bsdreplay.MIBKey(bsdkernel.NeighborMIB(bsdkernel.AFInet6))
		if len(table) != len(after.Sysctls[key]) || !movesWithClock && !bytes.Equal(table, after.Sysctls[key]) {
			return nil, fmt.Errorf("sysctl %s changed while the commands ran: quiet the host, and try again", key)
		}
	}
	for _, argv := range exchanges {
		command, err := runListening(kernel, argv)
		if err != nil {
			return nil, err
		}
		recording.Exchanges = append(recording.Exchanges, command)
	}
	return recording, nil
}

// number returns a sysctl variable, or 0.
func number(kernel bsdkernel.Kernel, name string) int {
	var value [4]byte
	_, _ = kernel.SysctlByName(name, value[:])
	return int(kernel.ABI().Uint32(value[:]))
}

// readTables records all that the backend asks for when it reads everything.
func readTables(kernel bsdkernel.Kernel) (recording *bsdreplay.Recording, clockOffset int64, err error) {
	abi := kernel.ABI()
	info := bsdreplay.Info{ByteOrder: "little", Version: number(kernel, "kern.osreldate"), WordSize: abi.WordSize}
	if abi.BigEndian {
		info.ByteOrder = "big"
	}
	if abi.PointerSize != abi.WordSize {
		info.PointerSize = abi.PointerSize
	}
	recording = &bsdreplay.Recording{Info: info, Sysctls: map[string][]byte{}}
	recorder := &bsdreplay.Recorder{Kernel: kernel, Recording: recording}
	number(recorder, "net.link.ether.inet.max_age")
	host, err := ifkit.Open(backend.Use(freebsd.New(recorder)))
	if err != nil {
		return nil, 0, err
	}
	const everything = ^core.LinkParts(0)
	ctx := context.Background()
	var indexes []int
	for link, linkErr := range host.Links(ctx, core.LinkFilter{With: everything}) {
		// A listing of all links asks some questions only once.
		err = errors.Join(err, linkErr,
			drain(host.Links(ctx, core.LinkFilter{Index: link.Index, With: everything})),
			drain(host.Addresses(ctx, core.AddressFilter{LinkIndex: link.Index, With: everything})))
		if link.Details == nil {
			continue
		}
		for _, group := range append(link.Details.Groups, "all") {
			_, groupErr := host.GroupMembers(ctx, group)
			err = errors.Join(err, groupErr)
		}
		indexes = append(indexes, link.Index)
	}
	err = errors.Join(err,
		drain(host.ForwardingEntries(ctx, core.ForwardingFilter{})),
		drain(host.Stacks(ctx)),
		drain(host.Addresses(ctx, core.AddressFilter{})),
		drain(host.Addresses(ctx, core.AddressFilter{With: everything})),
		drain(host.Routes(ctx, core.RouteFilter{})))
	for try := 0; try < attempts && err == nil; try++ {
		before := kernel.Clock()
		_, err = host.NeighborTables(ctx)
		for _, index := range indexes {
			for _, family := range [...]core.Family{core.AnyFamily, core.IPv4, core.IPv6} {
				err = errors.Join(err, drain(host.Neighbors(ctx, core.NeighborFilter{LinkIndex: index, Family: family})))
			}
		}
		if kernel.Clock() == before {
			return recording, before.Unix - before.Uptime, err
		}
	}
	return nil, 0, errors.Join(err, errors.New("could not read the tables"))
}

func drain[Row core.Row](rows iter.Seq2[Row, error]) error {
	for _, err := range rows {
		if err != nil {
			return err
		}
	}
	return nil
}

// runInOneSecond repeats a listing until the clocks stood still while it ran.
// One that always takes longer is kept, since it may print no time.
func runInOneSecond(kernel bsdkernel.Kernel, argv []string) (command bsdreplay.Command, err error) {
	for range attempts {
		command, err = runTool(kernel, argv)
		if err != nil || kernel.Clock() == (bsdkernel.Clock{Uptime: command.Uptime, Unix: command.Unix}) {
			break
		}
	}
	return command, err
}

// runTool runs the system's own tool, whatever PATH says.
func runTool(kernel bsdkernel.Kernel, argv []string) (bsdreplay.Command, error) {
	var stdout, stderr strings.Builder
	cmd := &exec.Cmd{Args: argv, Env: []string{"LC_ALL=C", "TZ=UTC"}, Stdout: &stdout, Stderr: &stderr}
	for _, dir := range []string{"/sbin/", "/usr/sbin/", "/bin/", "/usr/bin/"} {
		if _, err := os.Stat(dir + argv[0]); err == nil && cmd.Path == "" {
			cmd.Path = dir + argv[0]
		}
	}
	clock := kernel.Clock()
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return bsdreplay.Command{}, fmt.Errorf("%q: %w", argv, err)
	}
	return bsdreplay.Command{
		Argv: argv, Uptime: clock.Uptime, Unix: clock.Unix,
		Status: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String(),
	}, nil
}

// runListening keeps what a routing socket hears until it has fallen silent.
func runListening(kernel bsdkernel.Kernel, argv []string) (bsdreplay.Command, error) {
	socket, err := kernel.OpenRouteSocket(bsdkernel.RouteSocketOptions{BufferSize: 1 << 20})
	if err != nil {
		return bsdreplay.Command{}, err
	}
	defer func() { _ = socket.Close() }()
	command, err := runTool(kernel, argv)
	buffer := make([]byte, 64<<10)
	for err == nil {
		const silence = 100 * time.Millisecond
		ctx, cancel := context.WithTimeout(context.Background(), silence)
		var n int
		n, err = socket.Read(ctx, buffer)
		if err == nil {
			command.Messages = append(command.Messages, bytes.Clone(buffer[:n]))
		}
		cancel()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = nil
	}
	return command, err
}
