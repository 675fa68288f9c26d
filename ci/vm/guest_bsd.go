//go:build linux || freebsd

package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// startJob is typed at root's shell, which may be csh. The job is a tar archive
// on the second disk.
const startJob = "mkdir " + jobDir + " && cd " + jobDir + " && tar -xpf /dev/vtbd1 && sh run; halt -qp\r"

// loaderDialogue moves an official image's console from the screen to the
// serial line. Until then the firmware copies the screen there.
var loaderDialogue = []reply{
	{prompt: regexp.MustCompile(`Autoboot in`), keys: "3"},
	{prompt: regexp.MustCompile(`OK `), keys: "set console=comconsole\r"},
	{prompt: regexp.MustCompile(`OK `), keys: "boot\r"},
}

var shellDialogue = []reply{
	{prompt: regexp.MustCompile(`mountroot> $`), fail: errors.New("the kernel cannot mount its root disk")},
	{prompt: regexp.MustCompile(`login: $`), keys: "root\r"},
	{prompt: regexp.MustCompile(`Password:$`), fail: errors.New("the guest's root account has a password")},
	{prompt: regexp.MustCompile(`(^|\n|root@.*)# $`), keys: startJob},
}

func prepareFreeBSD(_ context.Context, opts options, job tree, scratch string) (guest, error) {
	archive, err := job.tarDisk(jobDir)
	if err != nil {
		return guest{}, err
	}
	jobDisk := filepath.Join(scratch, "job.tar")
	if err := os.WriteFile(jobDisk, archive, 0o600); err != nil {
		return guest{}, err
	}

	g := guest{qemuArgs: []string{"-kernel", opts.freebsdKernel}, dialogue: shellDialogue}
	root := opts.freebsdRoot
	if opts.freebsdImage != "" {
		g = guest{
			qemuArgs: []string{"-machine", "graphics=off", "-vga", "std"},
			dialogue: slices.Concat(loaderDialogue, shellDialogue),
		}
		root = opts.freebsdImage
	}
	g.qemuArgs = append(g.qemuArgs,
		"-drive", virtioDisk(root)+",snapshot=on",
		"-drive", virtioDisk(jobDisk)+",format=raw,readonly=on",
		"-device", "virtio-rng-pci")
	return g, nil
}

// virtioDisk names the file driver, so that a colon in path is not taken for a
// protocol.
func virtioDisk(path string) string {
	return "if=virtio,file=file:" + strings.ReplaceAll(path, ",", ",,")
}
