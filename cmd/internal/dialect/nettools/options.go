package nettools

import (
	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// invalid hands the command over if it may be, since the system's tool could be
// newer. Otherwise it ends the command as net-tools does.
func invalid(status int, format string, args ...any) error {
	return cli.Syntax(cli.Exitf(status, format, args...))
}
