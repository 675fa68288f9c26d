package systool

import (
	"fmt"
	"syscall"
)

// Exec becomes the tool. It returns only if it cannot.
func (t *Tool) Exec(args []string) error {
	restoreSignals()
	err := syscall.Exec(t.Path, append([]string{t.Name}, args...), t.environment(t.command))
	return fmt.Errorf("run %s: %w", t.Path, err)
}
