package multicall

import "github.com/ifkit/ifkit/cmd/internal/cli"

// Tools lists the classic tools, for the generator of the manual pages.
func Tools() []cli.Tool { return tools() }
