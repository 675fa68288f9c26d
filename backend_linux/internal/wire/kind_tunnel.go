package wire

import "github.com/ifkit/ifkit/internal/setting"

// The words and attributes that several kinds of tunnel share.
var (
	payloadWords      = []word{{0, "any"}, {4, "ipv4"}, {41, "ipv6"}, {137, "mpls"}}
	udpEncapsulations = []word{{0, "none"}, {1, "fou"}, {2, "gue"}}
	dontFragmentWords = []word{{0, "unset"}, {1, "set"}, {2, "inherit"}}
)

// The parts of the first word of an IPv6 header.
const (
	trafficClassMask = 0x0ff00000
	flowLabelMask    = 0x000fffff
)

var (
	udpFlags = []field{
		{setting: &setting.TunnelUDPChecksum, form: formUint16, mask: 1 << 0},
		{setting: &setting.TunnelUDP6Checksum, form: formUint16, mask: 1 << 1},
		{setting: &setting.TunnelRemoteChecksum, form: formUint16, mask: 1 << 2},
	}
	flowInfo = []field{
		{setting: &setting.TunnelTOS, form: formBig32, mask: trafficClassMask},
		{setting: &setting.TunnelFlowLabel, form: formBig32, mask: flowLabelMask},
	}
	ipv6TunnelFlags = []field{
		{setting: &setting.TunnelNoEncapsulationLimit, form: formUint32, mask: 1 << 0},
		{setting: &setting.TunnelTOSInherit, form: formUint32, mask: 1 << 1},
		{setting: &setting.TunnelFlowLabelInherit, form: formUint32, mask: 1 << 2},
		{setting: &setting.TunnelMobileIPv6, form: formUint32, mask: 1 << 3},
		{setting: &setting.TunnelCopyDSCP, form: formUint32, mask: 1 << 4},
		{setting: &setting.TunnelMarkInherit, form: formUint32, mask: 1 << 5},
		{setting: &setting.TunnelAllowLocalRemote, form: formUint32, mask: 1 << 6},
	}
)
