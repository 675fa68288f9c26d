// Consumer uses the library from another module.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

func main() {
	host, err := ifkit.Open()
	if err != nil {
		log.Fatal(err)
	}
	defer host.Close()
	for address, err := range host.Addresses(context.Background(), core.AddressFilter{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(address.LinkName, address.Prefix)
	}
}
