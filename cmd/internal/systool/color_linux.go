package systool

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// ColorsTerminal finds out whether an ip colours a terminal unasked. That is an
// option of its build and leaves no trace in its constants, so this has it list
// one link on a terminal of its own.
func (t *Tool) ColorsTerminal(ctx context.Context) (bool, error) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return false, err
	}
	defer func() { _ = screen.Close() }()
	if err := unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		return false, err
	}
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	if err != nil {
		return false, err
	}
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return false, err
	}
	child := t.child(ctx, []string{"-brief", "link", "show", "dev", "lo"})
	child.Stdout = terminal
	err = child.Run()
	_ = terminal.Close()
	shown, _ := io.ReadAll(screen) // a terminal that was closed ends with EIO
	return bytes.Contains(shown, []byte("\x1b[")), err
}
