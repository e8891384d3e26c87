package tools

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/body"
	"github.com/fetchmcp/fetchmcp/internal/content"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/jsonx"
	"github.com/fetchmcp/fetchmcp/internal/pager"
	"github.com/fetchmcp/fetchmcp/internal/weburl"
)

// isURL tells a from that is fetched from one that is an id or a file.
func isURL(from string) bool { return strings.Contains(from, "://") }

// source returns the data that from names, whole and sound, or null if it names none.
func (j *job) source() (*exchange.Reply, error) {
	if j.from == "" {
		null := &exchange.Reply{}
		j.exchange.Load(null, []byte(jsonx.Null), typeJSON)
		return null, nil
	}
	reply, file, err := j.open()
	if err == nil && reply == nil {
		reply, err = j.load(file)
	}
	return reply, fromFailure(err)
}

// attachSource makes what from names the body of req, byte for byte.
func (j *job) attachSource(req *fetch.Request) error {
	if err := j.exchange.Admit(req); err != nil {
		return err
	}
	reply, file, err := j.open()
	switch {
	case err != nil:
		return fromFailure(err)
	case reply == nil:
	case reply.Body.HoldsSecret():
		return fromFailure(errclass.InvalidParameter.Errorf("it holds a secret, which is masked, so it cannot be sent as it is"))
	default:
		file.Content, file.Type = reply.Body.Original()
		j.exchange.Note(remarksOn(reply)...)
	}
	size := file.Content.Size()
	req.Body = fetch.Body{Size: size, Open: func() io.Reader { return io.NewSectionReader(file.Content, 0, size) }}
	if req.Header.Get("Content-Type") == "" {
		req.Header.Set("Content-Type", file.MediaType())
	}
	return nil
}

// open returns the reply that from names or, if that is nil, the file.
func (j *job) open() (reply *exchange.Reply, file files.File, err error) {
	if isURL(j.from) {
		if reply, err = j.get(); err != nil {
			return nil, file, err
		}
		j.explainRefusal(reply)
	} else {
		reply = j.kit.presenter.Held(j.exchange, j.from)
	}
	switch {
	case reply != nil:
		return reply, file, reply.Unusable()
	case j.files.Folder == nil:
		return nil, file, errclass.InvalidParameter.Errorf("it is no http(s) URL, and no response is held under it; a file can be read only when the operator sets --files-dir")
	}
	file.Name = j.from
	if file.Content, err = j.files.Open(j.from); err != nil {
		return nil, file, errclass.InvalidParameter.Errorf("it is no http(s) URL, no response is held under it, and %v", err)
	}
	return nil, file, nil
}

// get reads from's URL. Only the call's own origin gets the call's headers.
func (j *job) get() (*exchange.Reply, error) {
	target, err := weburl.Parse(j.from)
	if err != nil {
		return nil, errclass.InvalidURL.Errorf("it is not usable as a URL: %v", err)
	}
	req := &fetch.Request{Method: http.MethodGet, URL: target, Header: http.Header{}}
	switch {
	case j.home == nil:
	case j.isHome(target):
		req = exchange.AsGET(j.home).To(target)
	default:
		req.Jar = j.home.Jar
	}
	req.FollowRedirects, req.OnlyReads, req.IsSaved = true, true, j.bodyIsFrom()
	how := exchange.Reading{Parses: !j.bodyIsFrom(), Patience: exchange.WhenAsked}
	if j.pagesSource() {
		return pager.Read(j.exchange, req, pager.Options{MaxPages: j.paging.MaxPages, Next: j.paging.Next}, how)
	}
	if j.bodyIsFrom() {
		req.Header.Set("Accept-Encoding", "identity")
	}
	return j.exchange.Send(req, how)
}

// isHome reports whether target is on the origin of the call's own URL.
func (j *job) isHome(target *url.URL) bool {
	return j.home.URL != nil && weburl.OriginOf(j.home.URL) == weburl.OriginOf(target)
}

// explainRefusal says so if a source that wants credentials did not get the call's headers.
func (j *job) explainRefusal(reply *exchange.Reply) {
	wantsCredentials := reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden
	if !wantsCredentials || j.home == nil || len(j.home.Header) == 0 {
		return
	}
	if target, err := weburl.Parse(j.from); err == nil && !j.isHome(target) {
		j.exchange.Note("from gets the call's headers only on the origin that url names. Read it in a call of its own with a jq filter, and give that id as from.")
	}
}

// load reads a file as data. Its name and its bytes tell its format.
func (j *job) load(file files.File) (*exchange.Reply, error) {
	if file.Content.Size() > exchange.MaxBody {
		return nil, errclass.Limit.Errorf("the file is over the limit of %s for data", content.Size(exchange.MaxBody))
	}
	data, err := io.ReadAll(file.Content)
	if err != nil {
		return nil, err
	}
	name := url.URL{Scheme: "file", Path: "/" + file.Name}
	reply := &exchange.Reply{Redactor: j.exchange.Client().Redactor()}
	reply.Body = body.New(j.exchange.Workers(), body.Arrival{Data: data, URL: name.String(), Redactor: reply.Redactor, Unmasked: true})
	context.AfterFunc(j.exchange.Context(), reply.Body.Unpin)
	return reply, nil
}

// remarksOn says what the source lacks, since what is made of it lacks the same.
func remarksOn(source *exchange.Reply) (remarks []string) {
	if source.HasMore {
		remarks = append(remarks, "INCOMPLETE: from is only a part of its list.")
	}
	for _, remark := range source.Remarks {
		remarks = append(remarks, "from: "+remark)
	}
	return remarks
}

// fromFailure blames from for err. Nil stays nil.
func fromFailure(err error) error {
	if err == nil {
		return nil
	}
	cause := errclass.Of(err)
	return cause.Type.Errorf("from cannot be used, so nothing else was sent: %s", cause.Message)
}
