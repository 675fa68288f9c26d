// Cni is a CNI plugin's ADD and DEL, with a fixed address in place of IPAM:
//
//	echo '{"bridge": "cni0", "gateway": "10.22.0.1/24", "address": "10.22.0.2/24"}' |
//	CNI_COMMAND=ADD CNI_CONTAINERID=web CNI_NETNS=/run/netns/web CNI_IFNAME=eth0 cni
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/netip"
	"os"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/examples/cni/bridge"
)

func main() {
	var config struct {
		Bridge           string
		Gateway, Address netip.Prefix
	}
	if err := json.NewDecoder(os.Stdin).Decode(&config); err != nil {
		log.Fatal("the configuration: ", err)
	}
	plugin := bridge.Plugin{Open: ifkit.Open, Bridge: config.Bridge, Gateway: config.Gateway}
	attachment := bridge.Attachment{
		ContainerID: os.Getenv("CNI_CONTAINERID"), Namespace: os.Getenv("CNI_NETNS"), Name: os.Getenv("CNI_IFNAME"), Address: config.Address,
	}
	switch command := os.Getenv("CNI_COMMAND"); command {
	case "ADD":
		if err := plugin.Add(context.Background(), attachment); err != nil {
			log.Fatal(err)
		}
		fmt.Printf(`{"cniVersion": "1.0.0", "ips": [{"address": "%v", "gateway": "%v"}]}`+"\n", config.Address, config.Gateway.Addr())
	case "DEL":
		if err := plugin.Del(context.Background(), attachment); err != nil {
			log.Fatal(err)
		}
	default:
		log.Fatalf("CNI_COMMAND is %q, not ADD or DEL", command)
	}
}
