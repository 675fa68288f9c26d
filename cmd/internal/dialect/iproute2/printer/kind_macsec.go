package printer

import (
	"strings"

	"github.com/ifkit/ifkit/internal/setting"
)

var macsecDetails = []detail{
	{asNumber, &setting.MACsecICVLength, "icv_len", "icvlen", 0},
	{asNumber, &setting.MACsecEncodingSA, "", "encodingsa", 0},
	{asText, &setting.MACsecValidation, "", "validate", 0},
	{asText, &setting.MACsecOffload, "", "", 0},
	{asOnOff, &setting.MACsecEncrypt, "", "", 0},
	{asOnOff, &setting.MACsecSendSCI, "inc_sci", "send_sci", 0},
	{asOnOff, &setting.MACsecEndStation, "es", "end_station", 0},
	{asOnOff, &setting.MACsecSingleCopyBroadcast, "scb", "", 0},
	{asOnOff, &setting.MACsecReplayProtect, "", "replay", 0},
	{asSigned, &setting.MACsecWindow, "", "", 0},
}

func (d *detailPrinter) macsec() {
	d.show(detail{asText, &setting.MACsecSCI, "", "", 0}, detail{asOnOff, &setting.MACsecProtect, "", "", 0})
	if !d.from(601) && strings.Contains(d.text(&setting.MACsecCipher), "xpn") {
		d.out.word("cipher_suite", "cipher ", "(unknown)", " ")
	} else {
		d.show(detail{asCapitals, &setting.MACsecCipher, "cipher_suite", "cipher", 0})
	}
	d.show(macsecDetails...)
}
