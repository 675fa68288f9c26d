package atomicfile

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// createTemporary makes a file that is removed if a signal ends the process
// before release is called.
func createTemporary(path string, mode os.FileMode) (file *os.File, release func(), err error) {
	signals := make(chan os.Signal, 1)
	for _, s := range [...]os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	var guard sync.WaitGroup
	guard.Go(func() {
		s, came := <-signals
		if !came {
			return
		}
		if file != nil {
			_ = os.Remove(path) // it may have been renamed just now
		}
		signal.Reset(s)
		_ = syscall.Kill(os.Getpid(), s.(syscall.Signal))
	})
	return file, func() {
		signal.Stop(signals)
		close(signals)
		guard.Wait()
	}, err
}
