package nettools

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		"-an -i em0 -H ether gateway", "--num --dev=em0 -- 10.1", "-vs 10.0.0.9 2:0:0:0:0:1 temp dev em0", "-Ds 10.0.0.9 em0 netmask 255.0.0.0 pub",
		"-d 10.0.0.2 priv pub", "-a -s em0:1", "-rnee -A inet,ip6", "-iae", "-46n", "- --= --",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		probe := new(arpCommand)
		if _, err := probe.parse(args); err == nil && probe.action == 'f' {
			t.Skip("it would read a file of this machine")
		}
		for name, command := range commands {
			env, _ := testEnv(freeBSDHost(), "", io.Discard)
			if _, refused := errors.AsType[*cli.NotNativeError](command(t.Context(), env, args)); refused && (!env.Untouched() || len(env.Out.Buf) > 0) {
				t.Errorf("%s acted before it refused", name)
			}
		}
	})
}

func FuzzFiles(f *testing.F) {
	f.Add("10.0.0.2 2:0:0:0:0:2 temp\r\n# comment\n02-00-00-00-00-01 'gateway' PUB\n")
	f.Add("10.0.0.2 020000000002 dev em0 netmask 255.255.255.255\nlan 10.1 alias\n")
	f.Fuzz(func(t *testing.T, file string) {
		env, host := testEnv(freeBSDHost(), file, io.Discard)
		if err := run(t, env, "arp -vf -"); err != nil && len(host.changes) > 0 {
			t.Errorf("%d changes before %v", len(host.changes), err)
		}
		for addr := range parseNetworks(strings.Split(file, "\n")).names {
			if !addr.Is4() {
				t.Errorf("%v is taken for a network", addr)
			}
		}
	})
}
