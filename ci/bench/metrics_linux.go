package main

import (
	"os/exec"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

const nodeExporter = "prometheus-node-exporter"

// scrapeOnce starts the exporter that is its first argument on the lab's own
// loopback, and prints one scrape. So its time includes the exporter's start.
const scrapeOnce = `
"$1" --web.listen-address=127.0.0.1:9100 --collector.disable-defaults --collector.netdev --collector.netclass --collector.arp 2>/dev/null &
exporter=$!
trap 'kill $exporter; wait $exporter' EXIT
until exec 3<>/dev/tcp/127.0.0.1/9100; do kill -0 $exporter || exit; sleep 0.002; done 2>/dev/null
printf 'GET /metrics HTTP/1.0\r\n\r\n' >&3
cat <&3`

func init() { moreCases = append(moreCases, exporterCases) }

// exporterCases runs only on request where the exporter is not in PATH.
func exporterCases() []benchCase {
	path, err := exec.LookPath(nodeExporter)
	return []benchCase{{
		name: "metrics-exporter", shape: lab.Links, sizes: []int{3000}, fixedSize: true, onRequest: err != nil,
		prepare: "ip link set lo up", command: "metrics", floor: "statistics", row: `node_network_receive_bytes_total{device="v`,
		peers:   []contender{{name: nodeExporter, program: "bash", argv: []string{"bash", "-c", scrapeOnce, "scrape", path}}},
		targets: []target{faster(20, nodeExporter).at(3000)},
	}}
}
