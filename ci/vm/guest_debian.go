//go:build linux || freebsd

package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// hostTools go into the guest, each with the Debian package that has it.
// BusyBox supplies the rest. The shells and the commands that start other
// commands are the host's, because BusyBox's would start its own ip.
var hostTools = map[string]string{
	"/usr/sbin/ip": "iproute2", "/usr/sbin/bridge": "iproute2",
	"/usr/sbin/arp": "net-tools", "/usr/sbin/ifconfig": "net-tools",
	"/usr/sbin/route": "net-tools", "/usr/bin/netstat": "net-tools",
	"/usr/bin/sh": "dash", "/usr/bin/bash": "bash",
	"/usr/bin/env": "coreutils", "/usr/bin/timeout": "coreutils", "/usr/bin/xargs": "findutils",
	"/usr/bin/unshare": "util-linux", "/usr/bin/nsenter": "util-linux", "/usr/bin/setpriv": "util-linux",
	busybox: "busybox-static",
}

const busybox = "/usr/bin/busybox"

// When init ends the kernel panics, and panic=-1 then stops the machine. With
// norandmaps an emulator translates each program once, not at every start.
const (
	kernelCommandLine = "console=ttyS0 quiet panic=-1 oops=panic mitigations=off norandmaps cryptomgr.notests tsc=reliable no_timer_check fb_tunnels=none"

	linuxInit = `#!/bin/sh
export PATH=/usr/sbin:/usr/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mkdir -p /dev/net /dev/pts
mount -t devpts -o ptmxmode=666 devpts /dev/pts
mknod -m 666 /dev/net/tun c 10 200
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
chmod 755 /
chmod 1777 /tmp
ip link set lo up
sh ` + jobScript + "\n"
)

var linuxConfiguration = map[string]string{
	"/init":       linuxInit,
	"/etc/passwd": "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n",
	"/etc/group":  "root:x:0:\nnogroup:x:65534:\n",
	"/etc/hosts":  "127.0.0.1 localhost\n::1 localhost\n",
	// Loading these drivers must not add interfaces.
	"/etc/modprobe.d/quiet.conf": "options bonding max_bonds=0\noptions dummy numdummies=0\noptions ifb numifbs=0\n",
}

func prepareLinux(ctx context.Context, opts options, job tree, scratch string) (guest, error) {
	kernel, err := debianKernel(ctx, opts.linuxPackage)
	if err != nil {
		return guest{}, err
	}
	root, err := linuxUserland(ctx, opts.files)
	if err != nil {
		return guest{}, err
	}
	if err := copyDir(root, "/lib/modules", filepath.Join(kernel, "lib/modules")); err != nil {
		return guest{}, err
	}
	maps.Copy(root, job)
	initramfs := filepath.Join(scratch, "initramfs")
	args := []string{"-kernel", filepath.Join(kernel, "vmlinux"), "-initrd", initramfs, "-append", kernelCommandLine}
	return guest{qemuArgs: args}, os.WriteFile(initramfs, root.cpio(), 0o600)
}

// linuxUserland includes the libraries that userFiles need.
func linuxUserland(ctx context.Context, userFiles []string) (tree, error) {
	root := tree{}
	for _, dir := range []string{"/proc", "/sys", "/dev", "/run", "/root", "/var/tmp"} {
		root.mkdir(dir)
	}
	root.symlink("/bin", "usr/bin")
	root.symlink("/sbin", "usr/sbin")
	root.symlink("/var/run", "../run")
	root.symlink("/usr/bin/ip", "../sbin/ip")
	for name, text := range linuxConfiguration {
		root.write(name, text)
	}

	programs := append([]string{"--"}, userFiles...)
	for name, debianPackage := range hostTools {
		hostPath, err := findTool(filepath.Base(name), debianPackage)
		if err != nil {
			return nil, err
		}
		if err := root.copy(name, hostPath); err != nil {
			return nil, err
		}
		programs = append(programs, hostPath)
	}
	if err := addLibraries(ctx, root, programs); err != nil {
		return nil, err
	}
	if err := addApplets(ctx, root); err != nil {
		return nil, err
	}
	// ip's name tables, and the files that net-tools names ports from.
	for _, name := range []string{"/etc/iproute2", "/usr/share/iproute2", "/etc/protocols", "/etc/services"} {
		if err := copyDir(root, name, name); err != nil && !os.IsNotExist(err) {
			return nil, err
		}
	}
	return root, nil
}

var libraryPath = regexp.MustCompile(`(/\S+) \(0x`)

func addLibraries(ctx context.Context, root tree, lddArgs []string) error {
	// ldd lists the rest but exits 1 when a file is static or no program.
	listing, err := exec.CommandContext(ctx, "ldd", lddArgs...).Output()
	libraries := libraryPath.FindAllStringSubmatch(string(listing), -1)
	if len(libraries) == 0 {
		return fmt.Errorf("ldd found no libraries for the guest's tools: %w", err)
	}
	for _, match := range libraries {
		if name := filepath.Clean(match[1]); !root.has(name) {
			if err := root.copy(name, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func addApplets(ctx context.Context, root tree) error {
	applets, err := output(exec.CommandContext(ctx, "busybox", "--list"))
	if err != nil {
		return err
	}
	for applet := range strings.FieldsSeq(applets) {
		if !root.has("/usr/bin/"+applet) && !root.has("/usr/sbin/"+applet) {
			root.symlink("/usr/bin/"+applet, busybox)
		}
	}
	// The kernel runs this path to load a driver on demand.
	root.symlink("/usr/sbin/modprobe", busybox)
	return nil
}

// findTool also looks where an ordinary user's PATH does not.
func findTool(name, debianPackage string) (string, error) {
	for _, candidate := range []string{name, "/usr/sbin/" + name, "/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("the Linux guest needs this host's %s (Debian package %s)", name, debianPackage)
}

// copyDir copies a host's directory, or a single file, to guestPath.
func copyDir(root tree, guestPath, hostPath string) error {
	return filepath.WalkDir(hostPath, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return root.copy(guestPath+strings.TrimPrefix(path, hostPath), path)
	})
}
