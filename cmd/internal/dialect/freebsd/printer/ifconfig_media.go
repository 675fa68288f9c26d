package printer

import "github.com/ifkit/ifkit/core"

func (p *Ifconfig) mediaLines(media *core.LinkMedia) {
	p.text("\tmedia: ", media.Selected.Type)
	p.text(" ", media.Selected.Subtype)
	p.mediumOptions(" <", media.Selected.Options, ">")
	p.mediumInstance(media.Selected.Instance)
	if active := media.Active; active != nil {
		p.text(" (", active.Subtype)
		p.mediumOptions(" <", active.Options, ">")
		p.Byte(')')
	}
	p.Byte('\n')
	switch carrier, known := media.Carrier.Get(); {
	case carrier:
		p.Str("\tstatus: active\n")
	case known && media.DownReason != "":
		p.text("\tstatus: no carrier (", media.DownReason)
		p.Str(")\n")
	case known:
		p.Str("\tstatus: no carrier\n")
	}
	if !p.Media {
		return
	}
	p.Str("\tsupported media:\n")
	for _, medium := range media.Supported {
		p.text("\t\tmedia ", medium.Subtype)
		p.mediumOptions(" mediaopt ", medium.Options, "")
		p.mediumInstance(medium.Instance)
		p.Byte('\n')
	}
}

func (p *Ifconfig) mediumOptions(before string, options []string, after string) {
	for _, option := range options {
		p.text(before, option)
		before = ","
	}
	if len(options) > 0 {
		p.Str(after)
	}
}

func (p *Ifconfig) mediumInstance(instance uint8) {
	if instance != 0 {
		p.number(" instance ", uint64(instance))
	}
}
