package live

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// withScriptAsIP puts a script in the place of the system's ip.
func withScriptAsIP(t *testing.T, h *host, script string) *host {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ip"+scriptSuffix)
	if err := os.WriteFile(path, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	return h.withSystemIP(path).handingOver()
}

func TestHandoverKeepsSignalsAndDescriptors(t *testing.T) {
	t.Parallel()
	// awk, unlike a shell, leaves its signals as it finds them.
	const signals = "#!/usr/bin/awk -f\nBEGIN { while ((getline line <\"/proc/self/status\") > 0) if (line ~ /^Sig(Blk|Ign)/) print line }\n"
	const descriptors = "#!/bin/sh\nls /proc/self/fd; grep flags /proc/self/fdinfo/[03]\n"
	for _, script := range []string{signals, descriptors} {
		h := withScriptAsIP(t, newHost(t), script)
		run := func(program string) result {
			reader, writer, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = reader.Close(), writer.Close() }()
			cmd := h.command(t.Context(), needTool(t, "env"), []string{
				"env", "--ignore-signal=HUP,QUIT,PIPE,TERM,SEGV,USR1,URG", "--block-signal=INT,TERM,USR2,CHLD", program, "addrlabel",
			})
			cmd.Stdin, cmd.ExtraFiles = reader, []*os.File{writer}
			if err := syscall.SetNonblock(int(reader.Fd()), true); err != nil {
				t.Fatal(err)
			}
			installIP(cmd, h.ip)
			return h.execute(t, cmd)
		}
		want, got := run(h.ip), run(filepath.Join(binDir, "ip"))
		if want.stdout == "" {
			t.Fatalf("the script printed nothing: %s", want.stderr)
		}
		if got != want {
			t.Error(difference(want, got))
		}
	}
}

func TestHandoverThroughAWrapperEnds(t *testing.T) {
	t.Parallel()
	link := filepath.Join(binDir, "ip")
	for _, call := range []string{"exec " + link + ` "$@"`, link + ` -o "$@"`} {
		h := withScriptAsIP(t, newHost(t), "#!/bin/sh\n"+call+"\n")
		if got := h.ifkit(t, "ip", "addrlabel"); got.status != 2 {
			t.Errorf("%s: got %+v, want a refusal", call, got)
		}
		if got := h.ifkit(t, "ip", "link"); !strings.HasPrefix(got.stdout, "1: lo:") {
			t.Errorf("%s: got %+v, want the links", call, got)
		}
	}
}

func TestABatchThroughALinkIsTheSystems(t *testing.T) {
	t.Parallel()
	w := newTwins(t).handingOver()
	w.same(t, "ip", "-force", "-batch", publicFile(t, "address add 192.0.2.1/32 dev lo\nadress add x\naddress add 192.0.2.3/32 dev lo\n"))
	w.same(t, "ip", "-batch", publicFile(t, "link show lo\naddress show dev lo\n"))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	fifo := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	commands, err := os.OpenFile(fifo, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = commands.Close() }()
	for _, file := range []string{"-", fifo} {
		answers, stdout, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		stop, end := context.WithCancel(ctx)
		cmd := w.ours.ifkitCommand(stop, "ip", "-batch", file)
		cmd.Stdin, cmd.Stdout = commands, stdout
		wait := w.ours.start(t, cmd)
		_ = stdout.Close()
		_, _ = io.WriteString(commands, "link show lo\n")
		if got, _ := bufio.NewReader(answers).ReadString('\n'); !strings.HasPrefix(got, "1: lo:") {
			t.Errorf("-batch %s: got %q while the input is open, want the link", file, got)
		}
		end()
		_, _ = wait(), answers.Close()
	}
}

// ifkit does not list MCTP addresses, and a tap can claim to be such a link.
func TestALateRowComesFromTheSystemsTool(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	addresses := make([]string, 2000)
	for i := range addresses {
		addresses[i] = fmt.Sprintf("address add 10.0.%d.%d/32 dev lo", i/250, i%250)
	}
	h.batch(t, addresses...)
	h.sh(t, "ip tuntap add odd mode tap")
	h.do(t, func() error { return setTapType("odd", unix.ARPHRD_MCTP) })
	if got := h.viaLink().ifkit(t, "ip", "address"); got.status != 1 || strings.Index(got.stdout, " odd: ") < 128<<10 {
		t.Fatalf("alone: got status %d and %d bytes, want an omission after the first output", got.status, len(got.stdout))
	}
	for _, options := range []string{"", "-j", "-j -p", "-o -c", "-br", "-d"} {
		h.handingOver().same(t, strings.Fields("ip "+options+" address")...)
	}
}

func TestANamespaceNeedsNoProc(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, "ip netns add blue", "ip -n blue link add b0 type bridge")
	got := h.sh(t, "unshare -m sh -ec 'mount -t tmpfs none /proc; "+filepath.Join(binDir, "ip")+" -n blue -br link'")
	if want := h.sh(t, "ip -n blue -br link"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAHostWithNoSystemTool(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, quietHost, "ip link add b0 up type bridge", "ip link add v0 up master b0 type vxlan id 5 dstport 4789", "ip link add i0 up type ifb",
		"ip address add 192.0.2.2/24 dev i0", "ip nexthop add id 1 via 192.0.2.1 dev i0", "ip route add 203.0.113.0/24 nhid 1",
		"ip route add 198.51.100.0/24 encap ip id 5 dst 192.0.2.9 dev i0")
	bare := h.withSystemIP(publicFile(t, "")).handingOver() // a file that cannot be run
	for _, options := range []string{"", "-d", "-j", "-d -j"} {
		for _, object := range []string{"address", "link", "route"} {
			argv := strings.Fields("ip " + options + " " + object)
			if got := bare.ifkit(t, argv...); got.status != 0 || got.stdout == "" {
				t.Errorf("%q: got %+v, want a listing", argv, got)
			}
		}
	}
	if got := bare.ifkit(t, "ip", "addrlabel"); !strings.Contains(got.stderr, "no other ip") {
		t.Errorf("got %+v, want a refusal that says why", got)
	}
}
