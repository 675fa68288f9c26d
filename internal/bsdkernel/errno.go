package bsdkernel

import (
	"errors"
	"io/fs"
	"runtime"
	"strconv"
	"syscall"
)

// Errno is an error number of FreeBSD's, whichever system reads it. With
// errors.Is it matches the syscall constant of the same name.
type Errno uint32

// The error numbers that the network stack returns.
const (
	EPERM           Errno = 1
	ENOENT          Errno = 2
	ESRCH           Errno = 3
	EINTR           Errno = 4
	EIO             Errno = 5
	ENXIO           Errno = 6
	E2BIG           Errno = 7
	EBADF           Errno = 9
	ENOMEM          Errno = 12
	EACCES          Errno = 13
	EFAULT          Errno = 14
	EBUSY           Errno = 16
	EEXIST          Errno = 17
	ENODEV          Errno = 19
	ENOTDIR         Errno = 20
	EISDIR          Errno = 21
	EINVAL          Errno = 22
	ENFILE          Errno = 23
	EMFILE          Errno = 24
	ENOTTY          Errno = 25
	EFBIG           Errno = 27
	ENOSPC          Errno = 28
	ERANGE          Errno = 34
	EAGAIN          Errno = 35
	EALREADY        Errno = 37
	EDESTADDRREQ    Errno = 39
	EMSGSIZE        Errno = 40
	ENOPROTOOPT     Errno = 42
	EPROTONOSUPPORT Errno = 43
	EOPNOTSUPP      Errno = 45
	EAFNOSUPPORT    Errno = 47
	EADDRINUSE      Errno = 48
	EADDRNOTAVAIL   Errno = 49
	ENETDOWN        Errno = 50
	ENETUNREACH     Errno = 51
	ENOBUFS         Errno = 55
	ETIMEDOUT       Errno = 60
	ELOOP           Errno = 62
	ENAMETOOLONG    Errno = 63
	EHOSTDOWN       Errno = 64
	EHOSTUNREACH    Errno = 65
	EDQUOT          Errno = 69
	ENOSYS          Errno = 78
)

type errnoMeaning struct {
	text  string
	local syscall.Errno
}

var errnoMeanings = [...]errnoMeaning{
	EPERM:           {"operation not permitted", syscall.EPERM},
	ENOENT:          {"no such file or directory", syscall.ENOENT},
	ESRCH:           {"no such process", syscall.ESRCH},
	EINTR:           {"interrupted system call", syscall.EINTR},
	EIO:             {"input/output error", syscall.EIO},
	ENXIO:           {"device not configured", syscall.ENXIO},
	E2BIG:           {"argument list too long", syscall.E2BIG},
	EBADF:           {"bad file descriptor", syscall.EBADF},
	ENOMEM:          {"cannot allocate memory", syscall.ENOMEM},
	EACCES:          {"permission denied", syscall.EACCES},
	EFAULT:          {"bad address", syscall.EFAULT},
	EBUSY:           {"device busy", syscall.EBUSY},
	EEXIST:          {"file exists", syscall.EEXIST},
	ENODEV:          {"operation not supported by device", syscall.ENODEV},
	ENOTDIR:         {"not a directory", syscall.ENOTDIR},
	EISDIR:          {"is a directory", syscall.EISDIR},
	EINVAL:          {"invalid argument", syscall.EINVAL},
	ENFILE:          {"too many open files in system", syscall.ENFILE},
	EMFILE:          {"too many open files", syscall.EMFILE},
	ENOTTY:          {"inappropriate ioctl for device", syscall.ENOTTY},
	EFBIG:           {"file too large", syscall.EFBIG},
	ENOSPC:          {"no space left on device", syscall.ENOSPC},
	ERANGE:          {"result too large", syscall.ERANGE},
	EAGAIN:          {"resource temporarily unavailable", syscall.EAGAIN},
	EALREADY:        {"operation already in progress", syscall.EALREADY},
	EDESTADDRREQ:    {"destination address required", syscall.EDESTADDRREQ},
	EMSGSIZE:        {"message too long", syscall.EMSGSIZE},
	ENOPROTOOPT:     {"protocol not available", syscall.ENOPROTOOPT},
	EPROTONOSUPPORT: {"protocol not supported", syscall.EPROTONOSUPPORT},
	EOPNOTSUPP:      {"operation not supported", syscall.EOPNOTSUPP},
	EAFNOSUPPORT:    {"address family not supported by protocol family", syscall.EAFNOSUPPORT},
	EADDRINUSE:      {"address already in use", syscall.EADDRINUSE},
	EADDRNOTAVAIL:   {"can't assign requested address", syscall.EADDRNOTAVAIL},
	ENETDOWN:        {"network is down", syscall.ENETDOWN},
	ENETUNREACH:     {"network is unreachable", syscall.ENETUNREACH},
	ENOBUFS:         {"no buffer space available", syscall.ENOBUFS},
	ETIMEDOUT:       {"operation timed out", syscall.ETIMEDOUT},
	ELOOP:           {"too many levels of symbolic links", syscall.ELOOP},
	ENAMETOOLONG:    {"file name too long", syscall.ENAMETOOLONG},
	EHOSTDOWN:       {"host is down", syscall.EHOSTDOWN},
	EHOSTUNREACH:    {"no route to host", syscall.EHOSTUNREACH},
	EDQUOT:          {"disc quota exceeded", syscall.EDQUOT},
	ENOSYS:          {"function not implemented", syscall.ENOSYS},
}

func (e Errno) meaning() errnoMeaning {
	if e < Errno(len(errnoMeanings)) && errnoMeanings[e].text != "" {
		return errnoMeanings[e]
	}
	if runtime.GOOS == "freebsd" {
		return errnoMeaning{syscall.Errno(e).Error(), syscall.Errno(e)}
	}
	return errnoMeaning{text: "FreeBSD error " + strconv.Itoa(int(e))}
}

func (e Errno) Error() string { return e.meaning().text }

// Is counts ESRCH, ENXIO and EADDRNOTAVAIL as fs.ErrNotExist: they are how the
// kernel reports a missing route, interface and address.
func (e Errno) Is(target error) bool {
	switch target {
	case fs.ErrNotExist:
		return e == ENOENT || e == ESRCH || e == ENXIO || e == EADDRNOTAVAIL
	case fs.ErrExist:
		return e == EEXIST
	case fs.ErrPermission:
		return e == EPERM || e == EACCES
	case errors.ErrUnsupported:
		return e == EOPNOTSUPP || e == EAFNOSUPPORT || e == EPROTONOSUPPORT || e == ENOSYS
	}
	local := e.meaning().local
	return local != 0 && target == error(local)
}
