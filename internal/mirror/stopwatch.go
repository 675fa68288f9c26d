package mirror

import (
	"sync/atomic"
	"time"
)

const tick = 20 * time.Millisecond

// timeRunning returns how long work took, less the time in which the whole process
// stood still, as after SIGSTOP or in a suspended VM. The clock goes on then, but a
// ticker drops the ticks that nobody was there to receive.
func timeRunning(work func()) time.Duration {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	return timeByTicks(ticker.C, work)
}

func timeByTicks(ticks <-chan time.Time, work func()) time.Duration {
	var count atomic.Int64
	done := make(chan struct{})
	defer close(done)
	go func() {
		for {
			select {
			case <-ticks:
				count.Add(1)
			case <-done:
				return
			}
		}
	}()
	began := time.Now()
	work()
	return min(time.Since(began), time.Duration(count.Load()+1)*tick)
}
