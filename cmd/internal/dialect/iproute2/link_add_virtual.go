package iproute2

import (
	"fmt"
	"strconv"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/internal/setting"
)

var emptyGrammar kindGrammar

var vethGrammar = kindGrammar{options: [][]linkOption{{{keyword: "peer", take: (*kindWords).peerLink}}}}

func (k *kindWords) peerLink(*linkOption) {
	k.peer = parseNewLinkWords(k.a)
	switch {
	case k.peer.kind.Valid:
		k.a.fail(cli.NotNative("type"))
	case k.peer.set.Up.Value && k.a.env.IPRoute2.Faithful:
		k.a.fail(cli.NotNative("up")) // the kernel refuses it from ip, and the library does it in two steps
	}
}

var vlanProtocolWords = []string{"802.1q=802.1Q", "802.1Q", "802.1ad", "802.1AD=802.1ad"}

var vlanGrammar = kindGrammar{lastCounts: true, restsOnParent: true, options: [][]linkOption{{
	{keyword: "protocol", take: (*kindWords).word, setting: &setting.VLANProtocol, words: vlanProtocolWords, abbreviable: true},
	{keyword: "id", take: (*kindWords).number, setting: &setting.VLANID, most: most16, why: "id is invalid", abbreviable: true},
	{keyword: "reorder_hdr", take: (*kindWords).onOff, setting: &setting.VLANReorderHeader, abbreviable: true},
	{keyword: "gvrp", take: (*kindWords).onOff, setting: &setting.VLANGVRP, abbreviable: true},
	{keyword: "mvrp", take: (*kindWords).onOff, setting: &setting.VLANMVRP, abbreviable: true},
	{keyword: "loose_binding", take: (*kindWords).onOff, setting: &setting.VLANLooseBinding, abbreviable: true},
	{keyword: "bridge_binding", take: (*kindWords).onOff, setting: &setting.VLANBridgeBinding, abbreviable: true},
}}}

var macvlanGrammar = kindGrammar{lastCounts: true, restsOnParent: true, finish: (*kindWords).finishMACVLAN, options: [][]linkOption{{
	{
		keyword: "mode", take: (*kindWords).word, setting: &setting.MACVLANMode, abbreviable: true,
		words: []string{"private", "vepa", "bridge", "passthru", "source"},
	},
	{keyword: "nopromisc", take: (*kindWords).flag, setting: &setting.MACVLANNoPromiscuous, abbreviable: true},
	{keyword: "nodst", take: (*kindWords).flag, setting: &setting.MACVLANNoDestination, abbreviable: true},
	{keyword: "bcqueuelen", take: (*kindWords).number, setting: &setting.MACVLANBroadcastQueueLength, most: most32},
	{keyword: "bclim", take: (*kindWords).number, setting: &setting.MACVLANBroadcastCutoff, most: most32 >> 1, since: 604},
}}}

func (k *kindWords) finishMACVLAN() {
	passesThrough := k.value(&setting.MACVLANMode).Text == "passthru"
	if k.wasGiven(&setting.MACVLANNoPromiscuous) && !passesThrough && k.a.env.IPRoute2.Faithful {
		k.a.fail(cli.NotNative("nopromisc")) // ip refuses it in any other mode, though the kernel does not
	}
}

var ipvlanGrammar = kindGrammar{restsOnParent: true, options: [][]linkOption{{
	{keyword: "mode", take: (*kindWords).word, setting: &setting.IPVLANMode, words: []string{"l2", "l3", "l3s"}},
	{keyword: "bridge", take: (*kindWords).itself, setting: &setting.IPVLANIsolation},
	{keyword: "private", take: (*kindWords).itself, setting: &setting.IPVLANIsolation},
	{keyword: "vepa", take: (*kindWords).itself, setting: &setting.IPVLANIsolation},
}}}

var vrfGrammar = kindGrammar{options: [][]linkOption{{{keyword: "table", take: (*kindWords).table, setting: &setting.VRFTable}}}}

func (k *kindWords) table(o *linkOption) {
	k.put(o.setting, uint64(k.a.named(&k.a.files.Tables, "invalid table ID\n")), "")
}

var macsecGrammar = kindGrammar{restsOnParent: true, finish: (*kindWords).finishMACsec, options: [][]linkOption{{
	{keyword: "port", take: (*kindWords).macsecChannel, setting: &setting.MACsecPort, most: most16},
	{keyword: "sci", take: (*kindWords).macsecChannel, setting: &setting.MACsecSCI},
	{keyword: "cipher", take: (*kindWords).word, setting: &setting.MACsecCipher, since: 601, words: []string{
		"default=gcm-aes-128", "gcm-aes-128", "gcm-aes-256", "gcm-aes-xpn-128", "gcm-aes-xpn-256",
	}},
	{keyword: "cipher", take: (*kindWords).word, setting: &setting.MACsecCipher, words: []string{"default=gcm-aes-128", "gcm-aes-128", "gcm-aes-256"}},
	{keyword: "icvlen", take: (*kindWords).number, setting: &setting.MACsecICVLength, most: 16},
	{keyword: "encrypt", take: (*kindWords).onOff, setting: &setting.MACsecEncrypt},
	{keyword: "send_sci", take: (*kindWords).onOff, setting: &setting.MACsecSendSCI},
	{keyword: "end_station", take: (*kindWords).onOff, setting: &setting.MACsecEndStation},
	{keyword: "scb", take: (*kindWords).onOff, setting: &setting.MACsecSingleCopyBroadcast},
	{keyword: "protect", take: (*kindWords).onOff, setting: &setting.MACsecProtect},
	{keyword: "replay", take: (*kindWords).onOff, setting: &setting.MACsecReplayProtect},
	{keyword: "window", take: (*kindWords).number, setting: &setting.MACsecWindow, most: most32 - 1},
	{keyword: "validate", take: (*kindWords).word, setting: &setting.MACsecValidation, words: []string{"disabled", "check", "strict"}},
	{keyword: "encodingsa", take: (*kindWords).number, setting: &setting.MACsecEncodingSA, most: 3},
	{keyword: "offload", take: (*kindWords).word, setting: &setting.MACsecOffload, words: []string{"off", "phy", "mac"}},
}}}

// macsecChannel takes a port or a whole identifier. Either must be the first option, and not 0.
func (k *kindWords) macsecChannel(o *linkOption) {
	var n uint64
	if o.setting == &setting.MACsecPort {
		k.number(o)
		n = k.value(o.setting).Number
	} else if sci, err := strconv.ParseUint(k.a.next(), 16, 64); err == nil {
		n = sci
		k.put(o.setting, 0, fmt.Sprintf("%016x", sci))
	}
	if n == 0 || len(k.given) > 1 {
		k.a.fail(cli.NotNative(o.keyword))
	}
}

func (k *kindWords) finishMACsec() {
	const shortestICV = 8
	endStation, broadcast := k.isOn(&setting.MACsecEndStation), k.isOn(&setting.MACsecSingleCopyBroadcast)
	switch {
	case k.wasGiven(&setting.MACsecICVLength) && k.value(&setting.MACsecICVLength).Number < shortestICV:
		k.a.fail(cli.NotNative("icvlen"))
	case endStation && broadcast, k.isOn(&setting.MACsecSendSCI) && (endStation || broadcast):
		k.complain("invalid combination of send_sci/end_station/scb")
	case k.wasGiven(&setting.MACsecSCI) && k.wasGiven(&setting.MACsecSendSCI) && !k.isOn(&setting.MACsecSendSCI):
		k.a.fail(cli.NotNative("send_sci")) // the kernel refuses it from ip, and the library may use the port
	case k.isOn(&setting.MACsecReplayProtect) != k.wasGiven(&setting.MACsecWindow):
		k.a.fail(cli.NotNative("replay"))
	}
}

var netkitGrammar = kindGrammar{since: 608, lastCounts: true, options: [][]linkOption{{
	{keyword: "mode", take: (*kindWords).netkitOption, setting: &setting.NetkitMode, words: []string{"l2", "l3"}},
	{keyword: "forward", take: (*kindWords).netkitOption, setting: &setting.NetkitPolicy, also: &setting.NetkitPeerPolicy},
	{keyword: "blackhole", take: (*kindWords).netkitOption, setting: &setting.NetkitPolicy, also: &setting.NetkitPeerPolicy},
	{
		keyword: "scrub", take: (*kindWords).netkitOption, setting: &setting.NetkitScrub, also: &setting.NetkitPeerScrub,
		words: []string{"none", "default"}, since: 615,
	},
	{keyword: "peer", take: (*kindWords).netkitPeer},
}}}

// netkitOption sets the option's second setting after "peer".
func (k *kindWords) netkitOption(o *linkOption) {
	option := *o
	if k.forPeer && o.also != nil {
		option.setting = o.also
	}
	// In a batch, ip remembers "mode" and "peer" from one line to the next.
	if k.value(option.setting).Text != "" || k.a.batch.Valid {
		k.a.notNative()
	}
	if o.words == nil {
		k.itself(&option)
	} else {
		k.word(&option)
	}
}

func (k *kindWords) netkitPeer(o *linkOption) {
	if k.forPeer || k.a.batch.Valid {
		k.a.notNative()
	}
	k.forPeer = true
	for k.a.more() {
		option := k.nextOption()
		if option == nil {
			k.peerLink(o)
			return
		}
		option.take(k, option)
	}
}
