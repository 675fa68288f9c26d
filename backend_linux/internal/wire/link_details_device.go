package wire

import "github.com/ifkit/ifkit/internal/setting"

var deviceAttrs = attrTable{
	14: hardwareMap,                                                                   // IFLA_MAP
	26: {{form: formNest, inner: familyAttrs}},                                        // IFLA_AF_SPEC
	30: {{setting: &setting.DevicePromiscuity, form: formUint32}},                     // IFLA_PROMISCUITY
	31: {{setting: &setting.DeviceTxQueues, form: formUint32}},                        // IFLA_NUM_TX_QUEUES
	32: {{setting: &setting.DeviceRxQueues, form: formUint32}},                        // IFLA_NUM_RX_QUEUES
	34: {{setting: &setting.DevicePortID, form: formHex}},                             // IFLA_PHYS_PORT_ID
	36: {{setting: &setting.DeviceSwitchID, form: formHex}},                           // IFLA_PHYS_SWITCH_ID
	38: {{setting: &setting.DevicePortName, form: formText}},                          // IFLA_PHYS_PORT_NAME
	40: {{setting: &setting.DeviceGSOMaxSegments, form: formUint32}},                  // IFLA_GSO_MAX_SEGS
	41: {{setting: &setting.DeviceGSOMaxSize, form: formUint32}},                      // IFLA_GSO_MAX_SIZE
	50: {{setting: &setting.DeviceMinMTU, form: formUint32}},                          // IFLA_MIN_MTU
	51: {{setting: &setting.DeviceMaxMTU, form: formUint32}},                          // IFLA_MAX_MTU
	56: {{setting: &setting.DeviceParentDevice, form: formText}},                      // IFLA_PARENT_DEV_NAME
	57: {{setting: &setting.DeviceParentBus, form: formText}},                         // IFLA_PARENT_DEV_BUS_NAME
	58: {{setting: &setting.DeviceGROMaxSize, form: formUint32}},                      // IFLA_GRO_MAX_SIZE
	59: {{setting: &setting.DeviceTSOMaxSize, form: formUint32}},                      // IFLA_TSO_MAX_SIZE
	60: {{setting: &setting.DeviceTSOMaxSegments, form: formUint32}},                  // IFLA_TSO_MAX_SEGS
	61: {{setting: &setting.DeviceAllMulticast, form: formUint32}},                    // IFLA_ALLMULTI
	63: {{setting: &setting.DeviceGSOIPv4MaxSize, form: formUint32}},                  // IFLA_GSO_IPV4_MAX_SIZE
	64: {{setting: &setting.DeviceGROIPv4MaxSize, form: formUint32}},                  // IFLA_GRO_IPV4_MAX_SIZE
	67: {{setting: &setting.DeviceNamespaceImmutable, form: formUint8, sparse: true}}, // IFLA_NETNS_IMMUTABLE
}

var familyAttrs = attrTable{
	familyIPv4: {{form: formNest, inner: ipv4Attrs}},
	familyIPv6: {{form: formNest, inner: ipv6Attrs}},
}

// Forwarding comes first in each family's array of sysctls.
var (
	ipv4Attrs = attrTable{
		1: {{setting: &setting.DeviceIPv4Forwarding, form: formUint32}}, // IFLA_INET_CONF
	}
	ipv6Attrs = attrTable{
		2: {{setting: &setting.DeviceIPv6Forwarding, form: formUint32}},                      // IFLA_INET6_CONF
		8: {{setting: &setting.DeviceIPv6AddrGenMode, form: formUint8, words: addrGenModes}}, // IFLA_INET6_ADDR_GEN_MODE
	}
	addrGenModes = []word{{0, "eui64"}, {1, "none"}, {2, "stable_secret"}, {3, "random"}}
)

// hardwareMap is a struct rtnl_link_ifmap.
var hardwareMap = []field{
	{setting: &setting.DeviceMemStart, form: formUint64, sparse: true},
	{setting: &setting.DeviceMemEnd, form: formUint64, offset: 8, sparse: true},
	{setting: &setting.DeviceBaseAddress, form: formUint64, offset: 16, sparse: true},
	{setting: &setting.DeviceIRQ, form: formUint16, offset: 24, sparse: true},
	{setting: &setting.DeviceDMA, form: formUint8, offset: 26, sparse: true},
	{setting: &setting.DevicePort, form: formUint8, offset: 27, sparse: true},
}

var anyDevice = driver{attrs: deviceAttrs}
