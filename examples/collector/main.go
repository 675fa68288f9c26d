// Collector prints a line of JSON for each link, on Linux or FreeBSD.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/examples/collector/collect"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	host, err := ifkit.Open()
	if err != nil {
		return err
	}
	defer host.Close()
	samples, err := collect.Read(context.Background(), host)
	if err != nil {
		return err
	}
	out := json.NewEncoder(os.Stdout)
	for _, sample := range samples {
		if err := out.Encode(sample); err != nil {
			return err
		}
	}
	return nil
}
