//go:build linux || freebsd

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// linuxModules are in the guest, with what they depend on.
var linuxModules = []string{
	"8021q", "bonding", "bridge", "dummy", "fou", "fou6", "geneve", "ifb", "ip6_gre", "ip6_tunnel",
	"ip6_vti", "ip_gre", "ip_vti", "ipip", "ipvlan", "ipvtap", "macsec", "macvlan", "macvtap", "mpls_iptunnel",
	"mpls_router", "nlmon", "sit", "tun", "vcan", "veth", "vrf", "vxlan", "wireguard", "xfrm_interface",
}

// cipherModules make MACsec's cipher. A kernel may have some of them built in.
var cipherModules = []string{"ctr", "gcm", "ghash-generic"}

// debianKernel returns a cached directory with vmlinux and lib/modules, taken
// from the package file deb or else from apt's current kernel. It installs
// nothing, so the host's own boot is left alone.
func debianKernel(ctx context.Context, deb string) (string, error) {
	name, identity, err := identifyKernel(ctx, deb)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "ifkit-vm")
	digest := sha256.Sum256(fmt.Append(nil, identity, linuxModules, cipherModules))
	dir := filepath.Join(cache, fmt.Sprintf("%s-%x", name, digest[:4]))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}

	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(cache, "unpack-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(work) }()
	if deb == "" {
		download := exec.CommandContext(ctx, "apt-get", "download", name)
		download.Dir = work
		if _, err := output(download); err != nil {
			return "", fmt.Errorf("%w\n(apt-get update refreshes a stale package list)", err)
		}
		if deb, err = onlyMatch(work, "*.deb"); err != nil {
			return "", err
		}
	}
	unpacked, kept := filepath.Join(work, "package"), filepath.Join(work, "kept")
	if _, err := output(exec.CommandContext(ctx, "dpkg-deb", "--extract", deb, unpacked)); err != nil {
		return "", err
	}
	if err := keepModules(ctx, unpacked, kept); err != nil {
		return "", err
	}
	if err := keepKernel(ctx, unpacked, kept); err != nil {
		return "", err
	}
	// Another run may have got there first.
	if err := os.Rename(kept, dir); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return dir, nil
}

var kernelDependency = regexp.MustCompile(`(?m)^Depends: (linux-image-[^ ,\n]+).*`)

// identifyKernel returns the package's name, and text that changes with its version.
func identifyKernel(ctx context.Context, deb string) (name, identity string, err error) {
	if deb != "" {
		identity, err = output(exec.CommandContext(ctx, "dpkg-deb", "--show", deb))
		name, _, _ = strings.Cut(identity, "\t")
		return filepath.Base(name), identity, err
	}
	record, err := output(exec.CommandContext(ctx, "apt-cache", "show", "--no-all-versions", "linux-image-amd64"))
	match := kernelDependency.FindStringSubmatch(record)
	if match == nil {
		return "", "", errors.Join(errors.New("apt knows no linux-image-amd64: run apt-get update, or name a Debian kernel package in IFKIT_LINUX_DEB"), err)
	}
	return match[1], match[0], nil
}

func onlyMatch(dir, pattern string) (string, error) {
	matches, err := fs.Glob(os.DirFS(dir), pattern)
	if err != nil || len(matches) != 1 {
		return "", fmt.Errorf("not a kernel package: want one %s, found %d", pattern, len(matches))
	}
	return filepath.Join(dir, matches[0]), nil
}

// keepModules moves linuxModules and their dependencies to kept, and indexes them.
func keepModules(ctx context.Context, unpacked, kept string) error {
	depmod, err := findTool("depmod", "kmod")
	if err != nil {
		return err
	}
	from, err := onlyMatch(unpacked, "lib/modules/*")
	if err != nil {
		return err
	}
	release := filepath.Base(from)
	if _, err := output(exec.CommandContext(ctx, depmod, "-b", unpacked, release)); err != nil {
		return err
	}
	index, err := os.ReadFile(filepath.Join(from, "modules.dep"))
	if err != nil {
		return err
	}
	wanted := slices.Clone(linuxModules)
	for _, module := range cipherModules {
		if strings.Contains(string(index), "/"+module+".ko") {
			wanted = append(wanted, module)
		}
	}
	files, err := moduleFiles(string(index), wanted)
	if err != nil {
		return err
	}
	for _, file := range append(files, "modules.builtin", "modules.order") {
		to := filepath.Join(kept, "lib/modules", release, file)
		if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(from, file), to); err != nil {
			return err
		}
	}
	_, err = output(exec.CommandContext(ctx, depmod, "-b", kept, release))
	return err
}

// moduleFiles looks modules up in modules.dep, where a line has a module's file
// and then every file that it needs.
func moduleFiles(index string, modules []string) ([]string, error) {
	needs := map[string][]string{}
	for line := range strings.Lines(index) {
		file, dependencies, _ := strings.Cut(line, ":")
		module, _, _ := strings.Cut(filepath.Base(file), ".")
		needs[module] = append(strings.Fields(dependencies), file)
	}
	var files []string
	for _, module := range modules {
		if needs[module] == nil {
			return nil, fmt.Errorf("the kernel package has no module %s", module)
		}
		files = append(files, needs[module]...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// keepKernel decompresses the kernel once on the host. An emulated guest would
// spend seconds of every boot on it.
func keepKernel(ctx context.Context, unpacked, kept string) error {
	path, err := onlyMatch(unpacked, "boot/vmlinuz-*")
	if err != nil {
		return err
	}
	image, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	payload, err := kernelPayload(image)
	if err != nil {
		return err
	}
	unpack := exec.CommandContext(ctx, "xz", "--decompress", "--single-stream")
	const zstdMagic = "\x28\xb5\x2f\xfd"
	if bytes.HasPrefix(payload, []byte(zstdMagic)) {
		// With --force it copies what follows the stream, which does no harm after an ELF file.
		unpack = exec.CommandContext(ctx, "zstd", "--decompress", "--force", "--stdout")
	}
	unpack.Stdin = bytes.NewReader(payload)
	vmlinux, err := output(unpack)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(kept, "vmlinux"), []byte(vmlinux), 0o644)
}

// kernelPayload finds the compressed kernel by the x86 boot protocol's header.
func kernelPayload(image []byte) ([]byte, error) {
	const setupSectors, magic, payloadOffset, sector = 0x1f1, 0x202, 0x248, 512
	if len(image) >= payloadOffset+4 && string(image[magic:magic+4]) == "HdrS" {
		start := (int64(image[setupSectors])+1)*sector + int64(binary.LittleEndian.Uint32(image[payloadOffset:]))
		if start < int64(len(image)) {
			return image[start:], nil
		}
	}
	return nil, errors.New("the package's kernel is not an x86 bzImage")
}
