package multicall

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/systool"
)

// noHandoverVariable, when set, makes a link refuse what it would hand over.
const noHandoverVariable = "IFKIT_NO_HANDOVER"

// runLink runs a tool through its drop-in link: natively, or by becoming the
// system's own.
func runLink(ctx context.Context, env *cli.Env, tool cli.Tool, args []string) int {
	program := "ifkit " + tool.Name
	system := systool.Find(tool.Name, args)
	if tool.Name == "ip" {
		env.FollowHost(system)
	} else {
		env.FollowHost(nil)
	}
	style := env.Getenv(cli.StyleVariable)
	if err := env.AdjustStyle(style); err != nil {
		return finish(env, program, badStyle(style, err), "")
	}
	switch {
	case env.Getenv(noHandoverVariable) != "":
		return finish(env, program, tool.Run(ctx, env, args), "unset "+noHandoverVariable+" and let the system's "+tool.Name+" run")
	case system == nil:
		return finish(env, program, tool.Run(ctx, env, args), "install the system's tool ("+systool.NotFound(tool.Name)+")")
	}

	env.StandInFor(system)
	wordingChosen := tool.Name == "ip" && strings.HasPrefix(style, "iproute2-")
	if system.Imitable() || wordingChosen {
		err := tool.Run(ctx, env, args)
		if !env.WantsHandOver(err) {
			env.Release()
			return finish(env, program, err, "run "+system.Path)
		}
	}
	err := env.Abandon()
	if err == nil {
		err = system.Exec(args)
	}
	return finish(env, program, errors.Join(errors.New("cannot hand the command over"), err), "")
}

func badStyle(style string, err error) error {
	return cli.Exitf(statusRefused, "ifkit: %s\n", fmt.Errorf("%s=%q: %w", cli.StyleVariable, style, err))
}
