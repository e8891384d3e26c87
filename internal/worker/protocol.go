package worker

import "github.com/fetchmcp/fetchmcp/internal/fault"

// A directive is what the server sends: an order, which the job's input
// follows, or else the answer to the worker's last question.
type directive struct {
	Order *order
	// Data answers a read, and Cut a cut.
	Data []byte
	Cut  int
}

// An order starts a job.
type order struct {
	Job      string
	Limits   Limits
	FileID   uint64
	FileSize int64
	// HasSecrets says that the server must be asked before text is abridged.
	HasSecrets bool
}

// A report is what a worker sends. Just one of its fields is set.
type report struct {
	// Large says that the job has passed lightMemory, and goes on.
	Large bool
	// Write is the next part of the job's stream.
	Write []byte
	Read  *readQuestion
	Cut   *cutQuestion
	End   *ending
}

// A readQuestion asks for a range of the job's file.
type readQuestion struct{ Offset, Size int64 }

// A cutQuestion asks for the last place, up to At, that is inside no secret.
type cutQuestion struct {
	Text string
	At   int
}

// An ending is a job's last report. The output follows it unless there is an Error.
type ending struct {
	Error string
	Fault fault.Kind
	// Spent says that the worker must get no other job.
	Spent bool
}
