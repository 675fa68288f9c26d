// Record writes a recording of the FreeBSD host that it runs on:
//
//	record [-commands FILE] [-exchanges FILE] DIR
//
// docs/recordings.md says how to use it.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
)

//go:embed commands.txt
var defaultCommands string

func main() {
	commands := flag.String("commands", "", "a `file` of listings to record after the usual ones, one a line")
	exchanges := flag.String("exchanges", "", "a `file` of writes to run and record; only in a jail or a throw-away VM")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: record [-commands FILE] [-exchanges FILE] DIR")
		os.Exit(2)
	}
	if err := run(*commands, *exchanges, flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "record:", err)
		os.Exit(1)
	}
}

func run(commandsFile, exchangesFile, dir string) error {
	if old, _ := os.ReadDir(dir); len(old) > 0 {
		return fmt.Errorf("%s is not empty", dir)
	}
	commands, commandsErr := commandLines(commandsFile, defaultCommands)
	exchanges, exchangesErr := commandLines(exchangesFile, "")
	kernel, kernelErr := openKernel()
	if err := errors.Join(commandsErr, exchangesErr, kernelErr); err != nil {
		return err
	}
	defer func() { _ = kernel.Close() }()
	recording, err := record(kernel, commands, exchanges)
	if err != nil {
		return err
	}
	return recording.Save(dir)
}

// commandLines splits each line of the text, and then of the file, at blanks.
// There is no quoting.
func commandLines(path, text string) (lines [][]string, err error) {
	if path != "" {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		text += strings.TrimPrefix(string(data), "\ufeff")
	}
	for line := range strings.Lines(text) {
		if argv := strings.Fields(line); len(argv) > 0 && argv[0][0] != '#' {
			lines = append(lines, argv)
		}
	}
	return lines, nil
}
