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

// savesBytes reports whether the file is to have the body itself, and no view of it.
func (a *fetchArgs) savesBytes() bool {
	isWhole := !a.Filters() && (a.View == view.Auto || a.View == view.Raw)
	isOneBody := a.paging.MaxPages == 1 && a.maxEvents == 0 && a.each == ""
	return a.saveTo != "" && isWhole && isOneBody
}

// savesAsSent reports whether the body goes straight to a file, whatever its size.
func (a *fetchArgs) savesAsSent() bool { return a.savesBytes() && a.until == "" && a.edit == "" }

func (k *kit) prepareSave(a *fetchArgs) error {
	switch {
	case a.saveTo == "":
		return nil
	case a.method == http.MethodHead && a.each == "":
		return errors.New("save_to saves a body, and the answer to HEAD has none")
	case a.Offset > 0:
		return errors.New("save_to saves the whole of a view: leave out offset")
	}
	a.MaxBytes = exchange.MaxBody // a stream is read for the file, not for a window
	if err := k.folder.CheckNew(a.saveTo); err != nil {
		return fmt.Errorf("save_to: %w", err)
	}
	return nil
}

// download streams req's body to a file.
func (v *visit) download(req *fetch.Request) (tool.Result, error) {
	response, err := v.exchange.Open(req)
	if err != nil {
		return tool.Result{}, err
	}
	defer response.Close()
	if !response.OK() {
		return v.finish(response.Receive(exchange.Reading{}))
	}
	saved, err := v.kit.folder.Save(v.args.saveTo, response, response.Length)
	if err != nil {
		return tool.Result{}, notSaved(&response.Head, err)
	}
	return savedResult(v.headOfSaved(&response.Head, saved), saved, response.Redactions()), nil
}

// headOfSaved returns the lines that open the result when the body itself was saved.
func (v *visit) headOfSaved(head *fetch.Head, saved files.Saved) []string {
	return slices.Concat([]string{present.StatusLine(head, saved.Size)}, present.HeadLines(head, v.Trace), v.exchange.Notes())
}

// save saves the whole of what the view selects from a reply, or the lines of a batch.
func (v *visit) save(reply *exchange.Reply) (tool.Result, error) {
	wish := v.Wish
	switch {
	case v.each != "":
		wish.Selection = view.Selection{View: view.Raw} // the view has made the lines
	case !reply.OK():
		return v.unsaved(reply, "the status is not 2xx"), nil
	case v.until != "" && reply.Partial:
		return v.unsaved(reply, "this is not the answer that was waited for"), nil
	case v.args.savesBytes() && !reply.Body.HoldsSecret():
		return v.saveOriginal(reply)
	}
	file, lines, failure := v.kit.presenter.Export(v.exchange, reply, wish)
	if failure != nil {
		return *failure, nil
	}
	saved, err := v.kit.folder.Save(v.args.saveTo, file.Content, file.Size)
	if err != nil {
		return tool.Result{}, notSaved(&reply.Head, err)
	}
	return savedResult(lines, saved, file.Masked), nil
}

func (v *visit) saveOriginal(reply *exchange.Reply) (tool.Result, error) {
	original, _ := reply.Body.Original()
	saved, err := v.kit.folder.Save(v.args.saveTo, original, original.Size())
	if err != nil {
		return tool.Result{}, notSaved(&reply.Head, err)
	}
	lines := append(v.headOfSaved(&reply.Head, saved), reply.Remarks...)
	return savedResult(lines, saved, 0), nil
}

func (v *visit) unsaved(reply *exchange.Reply, reason string) tool.Result {
	v.MaxBytes = view.DefaultBytes
	v.exchange.Note("Nothing was saved, because " + reason + ".")
	return v.show(reply)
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
		lines = append(lines, fmt.Sprintf("The body held a secret %d time(s), which the file has as [redacted]. In a zip, such a member fails its checksum.", masked))
	}
	return tool.Text(strings.Join(lines, "\n"))
}
