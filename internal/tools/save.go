package tools

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/present"
	"github.com/fetchmcp/fetchmcp/internal/tool"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// savesAsSent reports whether the body goes straight to a file, whatever its size.
func (a *fetchArgs) savesAsSent() bool {
	return a.saveTo != "" && !a.Filters() && (a.View == view.Auto || a.View == view.Raw) && a.paging.MaxPages == 1 && a.maxEvents == 0
}

func (k *kit) prepareSave(a *fetchArgs) error {
	if a.Method == http.MethodHead {
		return errors.New("save_to saves a body, and the answer to HEAD has none")
	}
	if a.Offset > 0 {
		return errors.New("save_to saves the whole of a view: leave out offset")
	}
	a.MaxBytes = exchange.MaxBody // a stream is read for the file, not for a window
	if a.savesAsSent() {
		a.preferHeader("Accept-Encoding", "identity")
		a.KeepGzip = true
	}
	if err := k.folder.CheckNew(a.saveTo); err != nil {
		return fmt.Errorf("save_to: %w", err)
	}
	return nil
}

// download streams req's body to a file.
func (k *kit) download(x *exchange.Exchange, req *fetch.Request, a *fetchArgs) tool.Result {
	response, err := x.Open(req)
	if err != nil {
		return a.Failure(x, err)
	}
	defer response.Close()
	if !response.OK() {
		reply, err := response.Receive(exchange.Reading{})
		if err != nil {
			return a.Failure(x, err)
		}
		return k.saveView(x, reply, a)
	}
	saved, err := k.folder.Save(a.saveTo, response, response.Length)
	if err != nil {
		return a.Failure(x, notSaved(&response.Head, err))
	}
	lines := slices.Concat([]string{present.StatusLine(&response.Head, saved.Size)}, present.HeadLines(&response.Head, a.Trace), x.Notes())
	return savedResult(lines, saved, response.Redactions())
}

// saveView saves the whole of what the view selects from a reply.
func (k *kit) saveView(x *exchange.Exchange, reply *exchange.Reply, a *fetchArgs) tool.Result {
	if !reply.OK() {
		a.MaxBytes = view.DefaultBytes
		x.Note("Nothing was saved, because the status is not 2xx.")
		return k.presenter.Show(x, reply, a.Wish)
	}
	file, lines, failure := k.presenter.Export(x, reply, a.Wish)
	if failure != nil {
		return *failure
	}
	saved, err := k.folder.Save(a.saveTo, file.Content, file.Size)
	if err != nil {
		return a.Failure(x, notSaved(&reply.Head, err))
	}
	return savedResult(lines, saved, file.Masked)
}

func notSaved(head *fetch.Head, err error) error {
	cause := errclass.Of(err)
	return &fetch.Error{
		Cause: cause.Type.Errorf("The response was %s, but nothing was saved: %s", head.StatusLine(), cause.Message),
		Hops:  head.Hops,
	}
}

func savedResult(lines []string, saved files.Saved, masked int) tool.Result {
	lines = append(lines, fmt.Sprintf("Saved to %s: %d bytes, sha256 %x", saved.Path, saved.Size, saved.SHA256))
	if masked > 0 {
		lines = append(lines, fmt.Sprintf("The body held a secret %d time(s), which the file has as [redacted].", masked))
	}
	return tool.Text(strings.Join(lines, "\n"))
}
