package worker

import (
	"time"

	"golang.org/x/sys/windows"
)

// cpuTime returns the processor time that this process has had.
func cpuTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // a process may always ask about itself
	return duration(kernel) + duration(user)
}

func duration(t windows.Filetime) time.Duration {
	const tick = 100 * time.Nanosecond
	return (time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)) * tick
}
