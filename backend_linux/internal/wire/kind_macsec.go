package wire

import (
	"slices"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

var macsec = driver{attrs: macsecAttrs, update: updateConfigured, complete: portForUnsentSCI}

var macsecCiphers = []word{
	{0x0080020001000001, "gcm-aes-128"}, // MACSEC_DEFAULT_CIPHER_ID, which the kernel reports for it
	{0x0080c20001000001, "gcm-aes-128"},
	{0x0080c20001000002, "gcm-aes-256"},
	{0x0080c20001000003, "gcm-aes-xpn-128"},
	{0x0080c20001000004, "gcm-aes-xpn-256"},
}

var macsecAttrs = attrTable{
	1:  {{setting: &setting.MACsecSCI, form: formHex}},                                                                       // IFLA_MACSEC_SCI
	2:  {{setting: &setting.MACsecPort, form: formBig16}},                                                                    // IFLA_MACSEC_PORT
	3:  {{setting: &setting.MACsecICVLength, form: formUint8}},                                                               // IFLA_MACSEC_ICV_LEN
	4:  {{setting: &setting.MACsecCipher, form: formUint64, words: macsecCiphers}},                                           // IFLA_MACSEC_CIPHER_SUITE
	5:  {{setting: &setting.MACsecWindow, form: formUint32}},                                                                 // IFLA_MACSEC_WINDOW
	6:  {{setting: &setting.MACsecEncodingSA, form: formUint8}},                                                              // IFLA_MACSEC_ENCODING_SA
	7:  {{setting: &setting.MACsecEncrypt, form: formUint8}},                                                                 // IFLA_MACSEC_ENCRYPT
	8:  {{setting: &setting.MACsecProtect, form: formUint8}},                                                                 // IFLA_MACSEC_PROTECT
	9:  {{setting: &setting.MACsecSendSCI, form: formUint8}},                                                                 // IFLA_MACSEC_INC_SCI
	10: {{setting: &setting.MACsecEndStation, form: formUint8}},                                                              // IFLA_MACSEC_ES
	11: {{setting: &setting.MACsecSingleCopyBroadcast, form: formUint8}},                                                     // IFLA_MACSEC_SCB
	12: {{setting: &setting.MACsecReplayProtect, form: formUint8}},                                                           // IFLA_MACSEC_REPLAY_PROTECT
	13: {{setting: &setting.MACsecValidation, form: formUint8, words: []word{{0, "disabled"}, {1, "check"}, {2, "strict"}}}}, // IFLA_MACSEC_VALIDATION
	14: {{form: formIgnored}},                                                                                                // IFLA_MACSEC_PAD
	15: {{setting: &setting.MACsecOffload, form: formUint8, words: []word{{0, "off"}, {1, "phy"}, {2, "mac"}}}},              // IFLA_MACSEC_OFFLOAD
}

// portForUnsentSCI lets a new link take a list that was read from one that does
// not send its SCI. The kernel reports that SCI, but takes only its port: the
// rest is the link's MAC. A list that lacks icv_length was not read.
func portForUnsentSCI(wanted, current core.Settings) core.Settings {
	sci, hasSCI := wanted.Lookup(setting.MACsecSCI.Name)
	unsent := slices.Contains(wanted, core.Setting{Name: setting.MACsecSendSCI.Name})
	if current != nil || !hasSCI || !unsent || !lists(wanted, &setting.MACsecICVLength) {
		return wanted
	}
	id, _ := strconv.ParseUint(sci.Text, 16, 64)
	return append(without(wanted, sci), core.Setting{Name: setting.MACsecPort.Name, Number: id & 0xffff})
}
