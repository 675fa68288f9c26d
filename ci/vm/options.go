//go:build linux || freebsd

package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

const usage = `usage: go run ./ci/vm [FLAGS] live [TEST-FLAGS...]   run the live suite
       go run ./ci/vm [FLAGS] bench [ARGS...]        run the benchmark
       go run ./ci/vm [FLAGS] exec COMMAND-LINE      run a shell command, with ifkit in PATH
`

type options struct {
	system, arch string
	timeout      time.Duration
	memory       string
	cpus         int
	kvm          bool
	showConsole  bool
	files, env   []string
	outDir       string

	linuxPackage                             string
	freebsdImage, freebsdKernel, freebsdRoot string

	mode string
	args []string
}

var (
	memorySize = regexp.MustCompile(`^[1-9][0-9]*[MmGg]?$`)
	assignment = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*=`)
)

func parseOptions(args []string, help io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("vm", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.system, "os", "linux", "the guest's `system`: linux or freebsd")
	flags.StringVar(&o.arch, "arch", "amd64", "the programs' `architecture`: amd64 or 386; the kernel is always amd64")
	flags.DurationVar(&o.timeout, "timeout", 20*time.Minute, "time limit, from power-on")
	flags.StringVar(&o.memory, "memory", "2G", "the guest's memory `size`, such as 512M or 16G")
	flags.IntVar(&o.cpus, "cpus", 2, "the guest's processors")
	flags.BoolVar(&o.kvm, "kvm", hasKVM(), "use KVM; true by default where there is one")
	flags.BoolVar(&o.showConsole, "console", false, "copy the guest's console to standard error")
	flags.StringVar(&o.outDir, "out", "", "`directory` that receives what the command leaves in $IFKIT_VM_OUT, its working directory")
	flags.Func("file", "put this `file` in the guest's PATH, in $IFKIT_VM_BIN (repeatable)", func(path string) error {
		o.files = append(o.files, path)
		return checkFile(path)
	})
	flags.Func("env", "set `NAME=VALUE` in the guest (repeatable)", func(s string) error {
		if !assignment.MatchString(s) {
			return errors.New("want NAME=VALUE")
		}
		o.env = append(o.env, s)
		return nil
	})
	flags.StringVar(&o.linuxPackage, "linux-deb", os.Getenv("IFKIT_LINUX_DEB"), "a Debian kernel package `file`, in place of apt's linux-image-amd64 ($IFKIT_LINUX_DEB)")
	flags.StringVar(&o.freebsdImage, "freebsd-image", "", "an official FreeBSD VM image `file` ($IFKIT_FREEBSD_IMAGE)")
	flags.StringVar(&o.freebsdKernel, "freebsd-kernel", "", "a FreeBSD kernel `file` that qemu -kernel can load ($IFKIT_FREEBSD_KERNEL)")
	flags.StringVar(&o.freebsdRoot, "freebsd-root", "", "that kernel's root disk `file` ($IFKIT_FREEBSD_ROOT)")

	if err := flags.Parse(args); err != nil {
		if errors.Is(err, flag.ErrHelp) {
			fmt.Fprint(help, usage, "\n")
			flags.SetOutput(help)
			flags.PrintDefaults()
		}
		return o, err
	}
	if flags.NArg() == 0 {
		return o, errors.New("nothing to run\n" + strings.TrimSpace(usage))
	}
	o.mode, o.args = flags.Arg(0), flags.Args()[1:]
	o.inheritFreeBSDGuest()
	return o, o.validate()
}

// inheritFreeBSDGuest fills in from the environment, except that a flag for one
// kind of guest overrides the variables for the other kind.
func (o *options) inheritFreeBSDGuest() {
	if o.freebsdImage != "" {
		return
	}
	if o.freebsdKernel == "" && o.freebsdRoot == "" {
		o.freebsdImage = os.Getenv("IFKIT_FREEBSD_IMAGE")
	}
	if o.freebsdKernel == "" {
		o.freebsdKernel = os.Getenv("IFKIT_FREEBSD_KERNEL")
	}
	if o.freebsdRoot == "" {
		o.freebsdRoot = os.Getenv("IFKIT_FREEBSD_ROOT")
	}
}

func (o *options) validate() error {
	switch {
	case !slices.Contains([]string{"live", "bench", "exec"}, o.mode):
		return fmt.Errorf("unknown command %q: want live, bench or exec", o.mode)
	case o.mode == "exec" && len(o.args) == 0:
		return errors.New("exec needs a command line")
	case o.system != "linux" && o.system != "freebsd":
		return fmt.Errorf("-os %q: want linux or freebsd", o.system)
	case o.arch != "amd64" && o.arch != "386":
		return fmt.Errorf("-arch %q: want amd64 or 386", o.arch)
	case o.timeout <= 0:
		return fmt.Errorf("-timeout %v: want a positive duration", o.timeout)
	case o.cpus < 1:
		return fmt.Errorf("-cpus %d: want at least 1", o.cpus)
	case !memorySize.MatchString(o.memory):
		return fmt.Errorf("-memory %q: want a size such as 512M or 16G", o.memory)
	case o.system == "freebsd":
		return o.validateFreeBSDGuest()
	}
	return nil
}

func (o *options) validateFreeBSDGuest() error {
	switch {
	case o.freebsdImage != "" && (o.freebsdKernel != "" || o.freebsdRoot != ""):
		return errors.New("two FreeBSD guests are named: give an image, or a kernel and a root disk")
	case strings.HasSuffix(o.freebsdImage, ".xz"):
		return fmt.Errorf("%s is compressed: unpack it with xz -d", o.freebsdImage)
	case o.freebsdImage != "":
		return checkFile(o.freebsdImage)
	case o.freebsdKernel == "" || o.freebsdRoot == "":
		return errors.New("no FreeBSD guest: set IFKIT_FREEBSD_IMAGE, or both IFKIT_FREEBSD_KERNEL and IFKIT_FREEBSD_ROOT (see docs/vms.md)")
	}
	return errors.Join(checkFile(o.freebsdKernel), checkFile(o.freebsdRoot))
}

func checkFile(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return fmt.Errorf("%s is a directory, not a file", path)
	}
	return err
}
