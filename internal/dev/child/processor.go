package child

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// ProcessorTime returns what the server and its running children have had. It reads /proc, so it works only on Linux.
func (s *Server) ProcessorTime() (total time.Duration, _ error) {
	const userField, systemField, tick = 11, 12, 10 * time.Millisecond
	for _, pid := range append(ChildrenOf(s.cmd.Process.Pid), s.cmd.Process.Pid) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			return 0, err
		}
		afterName := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		for _, field := range []int{userField, systemField} {
			ticks, _ := strconv.Atoi(afterName[field]) // the kernel writes a number
			total += time.Duration(ticks) * tick
		}
	}
	return total, nil
}
