package setting

// The settings of a MACsec link.
var (
	MACsecSCI                 = Definition{Name: "sci", Type: Text, Role: Fixed, Since: 1}
	MACsecPort                = Definition{Name: "port", Role: Fixed, Since: 1}
	MACsecICVLength           = Definition{Name: "icv_length", Role: Fixed, Since: 1}
	MACsecCipher              = Definition{Name: "cipher", Type: Word, Role: Fixed, Since: 1}
	MACsecWindow              = Definition{Name: "window", Since: 1}
	MACsecEncodingSA          = Definition{Name: "encoding_sa", Since: 1}
	MACsecEncrypt             = Definition{Name: "encrypt", Type: Switch, Since: 1}
	MACsecProtect             = Definition{Name: "protect", Type: Switch, Since: 1}
	MACsecSendSCI             = Definition{Name: "send_sci", Type: Switch, Since: 1}
	MACsecEndStation          = Definition{Name: "end_station", Type: Switch, Since: 1}
	MACsecSingleCopyBroadcast = Definition{Name: "single_copy_broadcast", Type: Switch, Since: 1}
	MACsecReplayProtect       = Definition{Name: "replay_protect", Type: Switch, Since: 1}
	MACsecValidation          = Definition{Name: "validation", Type: Word, Since: 1}
	MACsecOffload             = Definition{Name: "offload", Type: Word, Since: 1}
)

var macsecSettings = []*Definition{
	&MACsecSCI, &MACsecPort, &MACsecICVLength, &MACsecCipher, &MACsecWindow, &MACsecEncodingSA, &MACsecEncrypt,
	&MACsecProtect, &MACsecSendSCI, &MACsecEndStation, &MACsecSingleCopyBroadcast, &MACsecReplayProtect,
	&MACsecValidation, &MACsecOffload,
}
