package worker

import (
	"errors"
	"os"
	"runtime"
)

// runningImage leads to the running program on Linux, even after its file is gone.
const runningImage = "/proc/self/exe"

var errReplaced = errors.New("the fetchmcp binary was replaced or removed while this server ran; restart the server")

// A program is the file that workers are started from, as it was at start-up.
type program struct {
	path string
	info os.FileInfo // nil if it could not be found
}

func thisProgram() program {
	// Elsewhere that path could be anyone's file.
	if p := programAt(runningImage); runtime.GOOS == "linux" && p.info != nil {
		return p
	}
	path, _ := os.Executable() // a failure shows when a worker is needed
	return programAt(path)
}

func programAt(path string) program {
	info, _ := os.Stat(path)
	return program{path, info}
}

// locate returns the path to start. Another version at that path might not speak the same protocol.
func (p program) locate() (string, error) {
	if p.path == runningImage {
		return p.path, nil
	}
	now, err := os.Stat(p.path)
	if err != nil || !os.SameFile(now, p.info) || !now.ModTime().Equal(p.info.ModTime()) {
		return "", errReplaced
	}
	return p.path, nil
}
