package multicall

import "github.com/ifkit/ifkit/internal/tuning"

func paceCollector() { tuning.ForCommand() }
