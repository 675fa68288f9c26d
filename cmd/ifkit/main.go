// Ifkit reads, changes and watches network interfaces, addresses, neighbours
// and routes. Run "ifkit --help", or call it through a link named ip, arp, ndp,
// ifconfig, netstat or route.
package main

import "github.com/ifkit/ifkit/cmd/multicall"

func main() { multicall.Main() }
