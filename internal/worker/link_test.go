package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/fault"
	"github.com/fetchmcp/fetchmcp/internal/redact"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// copyRange streams a range of its file, and returns its process's id.
var copyRange = Job[readQuestion, int]{Name: "copy", Do: func(r readQuestion) (int, error) {
	file, _ := File()
	return os.Getpid(), Stream(io.NewSectionReader(file, r.Offset, r.Size))
}}

type countedFile struct {
	io.ReaderAt
	bytes int
}

func (f *countedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.bytes += len(p)
	return f.ReaderAt.ReadAt(p, offset)
}

func attach(file io.ReaderAt, size int, id uint64, stream io.Writer) Attachments {
	return Attachments{
		File: io.NewSectionReader(file, 0, int64(size)), FileID: id,
		NewStream: func(context.Context) io.Writer { return stream },
	}
}

func TestAJobReadsAnyRangeOfItsFile(t *testing.T) {
	pool, ctx := newPool(t), t.Context()
	files := []string{strings.Repeat("0123456", 3*blockSize/7), strings.Repeat("abc", blockSize)}
	testkit.Property(t, func(t *rapid.T) {
		which := rapid.Uint64Range(0, 1).Draw(t, "file")
		file := files[which]
		from := rapid.IntRange(0, len(file)).Draw(t, "from")
		size := rapid.IntRange(0, len(file)).Draw(t, "size")
		var got strings.Builder
		_, err := copyRange.RunWith(ctx, pool, readQuestion{int64(from), int64(size)}, Limits{}, attach(strings.NewReader(file), len(file), which+1, &got))
		testkit.Must(t, err)
		if got.String() != file[from:min(from+size, len(file))] {
			t.Fatalf("got %d wrong bytes", got.Len())
		}
	})
}

func TestAFileGoesBackToItsWorkerAndIsNotSentAgain(t *testing.T) {
	pool, file := newPool(t), &countedFile{ReaderAt: bytes.NewReader(make([]byte, 100*blockSize))}
	read := func() int {
		pid, err := copyRange.RunWith(t.Context(), pool, readQuestion{5, 10}, Limits{}, attach(file, 100*blockSize, 1, io.Discard))
		testkit.Must(t, err)
		return pid
	}
	first := read()
	other, err := start(pool.program)
	testkit.Must(t, err)
	pool.keep(other)
	testkit.Equal(t, read(), first)
	testkit.Equal(t, file.bytes, blockSize)
}

func TestAFileThatFailsIsNotTheJobsFault(t *testing.T) {
	_, err := copyRange.RunWith(t.Context(), newPool(t), readQuestion{0, 9}, Limits{}, attach(strings.NewReader("short"), 9, 1, io.Discard))
	testkit.Equal(t, fault.Of(err), fault.System)
}

func TestAnErrorKeepsItsKindAndNoPartOfASecret(t *testing.T) {
	const secret = "open sesame 42"
	pool, ctx := newPool(t), WithRedactor(t.Context(), redact.New(secret))
	for text, want := range map[string]string{
		"the key is " + secret:         "the key is …",
		secret + " is the key, really": redact.Mask + " is…",
		"the key is open sesame 43":    "the key is open s…",
	} {
		_, err := obey.Run(ctx, pool, script{Fail: text}, Limits{})
		testkit.Equal(t, fmt.Sprint(err), want)
		testkit.Equal(t, fault.Of(err), fault.Part)
	}
}

func TestTimeSpentWaitingDoesNotCount(t *testing.T) {
	_, err := obey.Run(t.Context(), newPool(t), script{Sleep: 300 * time.Millisecond}, Limits{Time: 150 * time.Millisecond})
	testkit.Must(t, err)
}

func TestAPreparationOutlivesTheCallsThatAreTooShortForIt(t *testing.T) {
	pool := newPool(t)
	prepare := func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		return obey.Prepare(ctx, pool, "slow", script{Sleep: 200 * time.Millisecond})
	}
	testkit.Equal(t, errors.Is(prepare(), ErrPreparing), true)
	for tries := 0; prepare() != nil; tries++ {
		if tries == 1000 {
			t.Fatal("it never got there")
		}
	}
	testkit.Equal(t, pool.idleCount(), 1)
	pool.retire(pool.idle[0])
	testkit.Equal(t, errors.Is(prepare(), ErrPreparing), true)
}
