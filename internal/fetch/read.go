package fetch

import "io"

// Content is the start of a body, or all of it.
type Content struct {
	Bytes []byte
	// Partial reports that the body goes on after Bytes.
	Partial bool
}

// Take reads at most limit bytes of the body, for a caller that is no tool.
func (r *Response) Take(limit, _ int) (Content, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	return Content{Bytes: data[:min(len(data), limit)], Partial: len(data) > limit}, err
}
