// Vpn routes all IPv4 traffic into a link until it is interrupted, and reports
// each new uplink:
//
//	vpn wg0
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/examples/vpn/tunnel"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: vpn LINK")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(name string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	host, err := ifkit.Open()
	if err != nil {
		return err
	}
	defer host.Close()
	link, err := host.LinkByName(ctx, name, 0)
	if err != nil {
		return err
	}
	routing := tunnel.Routing{Host: host, Link: link.Index, Table: 52, Mark: 0x80000}
	defer func() { err = errors.Join(err, routing.Down(context.WithoutCancel(ctx))) }()
	if err := routing.Up(ctx); err != nil {
		return err
	}
	for uplink, err := range routing.Uplinks(ctx) {
		switch {
		case ctx.Err() != nil:
		case err != nil:
			return err
		case uplink == tunnel.Uplink{}:
			fmt.Println("no uplink")
		default:
			fmt.Printf("uplink %q via %v\n", uplink.Link, uplink.Gateway)
		}
	}
	return nil
}
