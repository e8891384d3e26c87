package tools

import (
	"strings"

	"github.com/fetchmcp/fetchmcp/internal/batch"
	"github.com/fetchmcp/fetchmcp/internal/edit"
	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/fetch"
	"github.com/fetchmcp/fetchmcp/internal/files"
	"github.com/fetchmcp/fetchmcp/internal/pager"
	"github.com/fetchmcp/fetchmcp/internal/poll"
	"github.com/fetchmcp/fetchmcp/internal/tool"
)

// A job joins the loops that a call's arguments ask for. From the outside in,
// they are each, edit, until and the pages of an answer.
type job struct {
	*jobArgs
	kit      *kit
	exchange *exchange.Exchange
	files    *files.Source
	// home lends its cookies to the request for from, and its headers too on its own origin. It may be nil.
	home      *fetch.Request
	maxEvents int
}

// one runs the job for a single request, whose body from may give.
func (j *job) one(req *fetch.Request) (*exchange.Reply, error) {
	if j.edit == "" {
		return j.send(req, "", j.paging)
	}
	if _, err := j.exchange.Judge(req); err != nil {
		return nil, err
	}
	order := edit.Order{Filter: j.edit}
	if j.from != "" {
		var err error
		if order.Document, err = j.source(); err != nil {
			return nil, err
		}
		j.exchange.Note(remarksOn(order.Document)...)
	}
	task, err := j.editTask(req, order)
	if err != nil {
		return nil, err
	}
	if err := j.exchange.Clear(task.Proposal); err != nil {
		return nil, err
	}
	return task.Send()
}

// send sends one request of the job, and reads its answer as far as until and paging say.
func (j *job) send(req *fetch.Request, item batch.Item, paging pager.Options) (*exchange.Reply, error) {
	how, reads := j.reading(j.maxEvents), j.exchange.Reads(req)
	switch {
	case j.until == "":
		if j.each != "" && reads {
			how.Patience = exchange.WhenBusy
		}
		return pager.Read(j.exchange, req, paging, how)
	case reads:
		return poll.Until(j.exchange, req, j.condition(item), j.look(paging))
	}
	answer, err := j.exchange.Send(req, exchange.Reading{})
	if err != nil {
		return nil, err
	}
	return poll.After(j.exchange, req, answer, j.condition(item), j.look(pager.Options{MaxPages: paging.MaxPages})), nil
}

func (j *job) condition(item batch.Item) poll.Condition {
	return poll.Condition{Filter: j.until, Item: string(item)}
}

// look reads all of an answer, since the condition may need what the view does not.
func (j *job) look(paging pager.Options) poll.Look {
	return func(req *fetch.Request) (*exchange.Reply, error) {
		return pager.Read(j.exchange, req, paging, exchange.Reading{MaxEvents: j.maxEvents})
	}
}

// editTask reads and changes a document, and returns the task that writes it.
func (j *job) editTask(req *fetch.Request, order edit.Order) (batch.Task, error) {
	change, err := edit.Prepare(j.exchange, req, order)
	if err != nil {
		return batch.Task{}, err
	}
	proposal := exchange.Proposal{Request: change.Request, Effect: change.Effect(j.exchange.Client().Redactor().Shown)}
	return batch.Task{Proposal: proposal, Send: func() (*exchange.Reply, error) {
		answer, err := change.Send(j.exchange)
		if err != nil || j.until == "" || change.Request == nil {
			return answer, err
		}
		return poll.After(j.exchange, change.Request, answer, j.condition(batch.Item(order.Item)), j.look(pager.Options{})), nil
	}}, nil
}

// many runs the job for each item. Build makes a request of the filled pattern.
func (j *job) many(pattern batch.Pattern, build func(batch.Pattern) (*fetch.Request, error)) (*exchange.Reply, error) {
	source, err := j.source()
	if err != nil {
		return nil, err
	}
	list, err := batch.ListOf(j.exchange, j.each, source)
	if err != nil {
		return nil, err
	}
	if len(source.Hops) > 0 {
		pattern.Base = source.URL()
	}
	preRead := map[string]bool{}
	reply, err := batch.Run(j.exchange, batch.Plan{
		List: list, Pattern: pattern, Selection: j.Selection, UsesItem: strings.Contains(j.edit, "$item"),
		Build: func(item batch.Item, filled batch.Pattern) (batch.Task, error) {
			req, err := build(filled)
			if err != nil {
				return batch.Task{}, err
			}
			if j.edit != "" {
				return j.itemEdit(req, item, preRead)
			}
			send := func() (*exchange.Reply, error) { return j.send(req, item, j.itemPaging(req, item)) }
			return batch.Task{Proposal: exchange.Proposal{Request: req}, Send: send}, nil
		},
	})
	if err == nil {
		reply.Remarks = append(remarksOn(source), reply.Remarks...)
	}
	return reply, err
}

// itemPaging says how far to follow the answer for one item.
func (j *job) itemPaging(req *fetch.Request, item batch.Item) pager.Options {
	paging := j.paging
	paging.Item = string(item)
	if j.pagesSource() {
		paging.Next = ""
		if !j.exchange.Reads(req) {
			paging.MaxPages = 1
		}
	}
	return paging
}

// itemEdit returns the task that edits one item's document. That is read just
// before it is written, unless the person must first see what would change.
// preRead has the URLs of the documents that were read for that.
func (j *job) itemEdit(req *fetch.Request, item batch.Item, preRead map[string]bool) (batch.Task, error) {
	order := edit.Order{Filter: j.edit, Item: string(item)}
	verdict, err := j.exchange.Judge(req)
	switch url := req.URL.String(); {
	case err != nil:
		return batch.Task{}, err
	case preRead[url]:
		return batch.Task{}, errclass.InvalidParameter.Errorf("an earlier item edits the same document, and this one would undo that: make both changes in one edit")
	case verdict.Question != nil:
		preRead[url] = true
		return j.editTask(req, order)
	}
	return batch.Task{Proposal: exchange.Proposal{Request: req}, Send: func() (*exchange.Reply, error) {
		task, err := j.editTask(req, order)
		if err != nil {
			return nil, err
		}
		return task.Send()
	}}, nil
}

// show returns the result for the job's reply.
func (j *job) show(reply *exchange.Reply) tool.Result {
	if j.each != "" {
		return j.kit.presenter.ShowLines(j.exchange, reply, j.MaxBytes)
	}
	return j.kit.presenter.Show(j.exchange, reply, j.Wish)
}
