package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/cmd/internal/rtnames"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// tableFlags is the two ways to choose a routing table.
type tableFlags struct {
	// word is "main", "all", a number or nothing.
	word string
	vrf  vrfFlag
}

func (t *tableFlags) add(a *app, command *cobra.Command, usage string) {
	command.Flags().Func("table", usage+": a number, a name, main, local or all", func(text string) (err error) {
		t.word, err = parseTable(text)
		return err
	})
	completeFlag(command, "table", completeWords("main", "local", "all"))
	t.vrf.add(a, command, "the same for the table of the VRF with this `NAME`")
}

func parseTable(text string) (string, error) {
	switch word := strings.ToLower(text); word {
	case "main", "all":
		return word, nil
	case "local":
		return strconv.Itoa(paths.LocalTable), nil
	}
	if _, err := strconv.ParseUint(text, 10, 32); err == nil {
		return text, nil
	}
	files := rtnames.Everywhere()
	if number, named := files.Tables.Number(text); named {
		return fmt.Sprint(number), nil
	}
	return "", errors.New("not a number, main, local or all, nor a name in rt_tables")
}

// number is absent for all tables. usual is the word that stands for no flag.
func (t *tableFlags) number(ctx context.Context, p place, usual string) (core.Optional[uint32], error) {
	if t.vrf.name != "" && t.word != "" {
		return core.Optional[uint32]{}, usagef("--table and --vrf exclude each other")
	}
	if t.vrf.name != "" {
		vrf, err := t.vrf.find(ctx, p)
		return core.Some(vrf.table), err
	}
	word := cmp.Or(t.word, usual)
	if word == "main" {
		return core.Some(p.app.env.MainTable(p.host)), nil
	}
	number, err := strconv.ParseUint(word, 10, 32)
	return core.Optional[uint32]{Value: uint32(number), Valid: err == nil}, nil
}

// parseProtocol knows ifkit's own words, and then those of rt_protos.
func parseProtocol(text string) (p core.Protocol, err error) {
	err = p.UnmarshalText([]byte(text))
	if err == nil {
		return p, nil
	}
	files := rtnames.Everywhere()
	if number, named := files.Protocols.Number(text); named {
		return core.Protocol(number), nil
	}
	return p, err
}

type vrfFlag struct{ name string }

type vrf struct {
	index int
	table uint32
}

// errNotHere makes a place give no rows: under --all-netns, a VRF that is named
// need not be in every namespace.
var errNotHere = errors.New("not in this namespace")

func (v *vrfFlag) add(a *app, command *cobra.Command, usage string) {
	command.Flags().Var(textFlag(&v.name), "vrf", usage)
	completeFlag(command, "vrf", a.completeLinks)
}

func (v *vrfFlag) find(ctx context.Context, p place) (vrf, error) {
	ref, err := linkNamed(ctx, p.host.NewNames(), v.name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return vrf{}, err
	}
	exists := err == nil
	if exists {
		for link, err := range p.host.Links(ctx, core.LinkFilter{Index: ref.Index, With: core.WithDetails}) {
			if err != nil {
				return vrf{}, err
			}
			if link.Kind == "vrf" && link.Details != nil {
				table, _ := link.Details.Kind.Lookup(setting.VRFTable.Name)
				return vrf{link.Index, uint32(table.Number)}, nil
			}
		}
	}
	switch {
	case p.app.allNetns:
		return vrf{}, errNotHere
	case exists:
		return vrf{}, fmt.Errorf("%q is not a VRF", v.name)
	}
	return vrf{}, noSuchLink(v.name)
}

// narrow keeps a choice to the VRF's ports, as ip does.
func (v *vrfFlag) narrow(ctx context.Context, p place, choice *linkChoice) error {
	if v.name == "" {
		return nil
	}
	found, err := v.find(ctx, p)
	if err != nil {
		return err
	}
	ports, err := collect(p, p.host.Links(ctx, core.LinkFilter{Master: core.Some(found.index)}))
	choice.among = make(map[int]bool, len(ports))
	for _, port := range ports {
		choice.among[port.Index] = true
	}
	return err
}
