// Package batch sends one request for each of many items, and makes one reply
// of their answers: a line of JSON for each. An item always stays data, every
// request passes the rules before the first is sent, and nothing is written twice.
package batch

import (
	"fmt"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/fetchmcp/fetchmcp/internal/errclass"
	"github.com/fetchmcp/fetchmcp/internal/exchange"
	"github.com/fetchmcp/fetchmcp/internal/view"
)

// readsAtOnce is enough to hide latency, and few enough for the limits of public APIs.
const readsAtOnce = 8

// A Plan says what to do for each item.
type Plan struct {
	List
	Pattern Pattern
	// UsesItem says that a request differs by its item in some way that Pattern does not show.
	UsesItem bool
	// Build makes an item's task from the filled pattern. It must not write.
	Build func(Item, Pattern) (Task, error)
	// Selection is what to keep of each answer.
	Selection view.Selection
}

// A Task is one item's request.
type Task struct {
	exchange.Proposal
	// Send sends it, and whatever must follow it.
	Send func() (*exchange.Reply, error)
}

// Run carries out the plan. If it fails, nothing was written. Otherwise the
// reply has a line for each item, and its remarks say what failed or was not sent.
func Run(x *exchange.Exchange, plan Plan) (*exchange.Reply, error) {
	tasks, writes, err := plan.tasks(x)
	if err != nil {
		return nil, err
	}
	proposals := make([]exchange.Proposal, len(tasks))
	for i, task := range tasks {
		proposals[i] = task.Proposal
	}
	if err := x.Clear(proposals...); err != nil {
		return nil, err
	}
	r := &run{exchange: x, selection: plan.Selection, writes: writes, tasks: tasks, lines: make([]line, len(tasks))}
	for i, item := range plan.Items {
		r.lines[i].item = item
	}
	if writes {
		r.inOrder()
	} else {
		r.together()
	}
	return r.reply(), nil
}

const useAPlaceholder = "Put {item} or {item.name} where it differs"

// tasks builds every task, and reports whether any of them writes.
func (plan Plan) tasks(x *exchange.Exchange) (tasks []Task, writes bool, _ error) {
	written := map[string]Item{}
	for _, item := range plan.Items {
		filled, err := plan.Pattern.Fill(item)
		if err != nil {
			return nil, false, refusal(item, errclass.InvalidParameter.Errorf("%v", err))
		}
		task, err := plan.Build(item, filled)
		if err != nil {
			return nil, false, refusal(item, err)
		}
		task.Item = item.Name()
		tasks = append(tasks, task)
		ignoresItem := !plan.UsesItem && filled.identity() == plan.Pattern.identity()
		if task.Request == nil || x.Reads(task.Request) {
			if ignoresItem && !strings.Contains(plan.Selection.JQ, "$item") {
				x.Note("The request is the same for every item. " + useAPlaceholder + ".")
			}
			continue
		}
		if plan.Doubt != "" {
			return nil, false, errclass.InvalidParameter.Errorf("Nothing was sent, since each may not give the items that were meant. %s", plan.Doubt)
		}
		if ignoresItem {
			return nil, false, errclass.InvalidParameter.Errorf("Nothing was sent: the write would be the same for every item. %s", useAPlaceholder)
		}
		writes = true
		identity := identityOf(task.Request, filled)
		if plan.UsesItem {
			identity += string(item)
		}
		if first, isRepeat := written[identity]; isRepeat {
			return nil, false, refusal(item, errclass.InvalidParameter.Errorf("its write is the same as that of the item %s, and nothing is written twice; drop repeats in each, with unique", first.Name()))
		}
		written[identity] = item
	}
	return tasks, writes, nil
}

func refusal(item Item, err error) error { return exchange.Proposal{Item: item.Name()}.Refusal(err) }

// A run is the sending of a plan's tasks.
type run struct {
	exchange  *exchange.Exchange
	selection view.Selection
	writes    bool
	tasks     []Task
	// Each task has the line at its index to itself.
	lines []line
	done  atomic.Int64
}

func (r *run) together() {
	var readers errgroup.Group
	readers.SetLimit(readsAtOnce)
	for i := range r.tasks {
		readers.Go(func() error {
			r.send(i)
			return nil
		})
	}
	_ = readers.Wait() // a failure is its line's
}

func (r *run) inOrder() {
	for i := range r.tasks {
		r.send(i)
		if r.lines[i].state != succeeded {
			return
		}
	}
}

// send does one task, unless the call has ended.
func (r *run) send(i int) {
	if r.exchange.Context().Err() != nil {
		return
	}
	reply, err := r.tasks[i].Send()
	if err != nil {
		r.lines[i].fail(err, r.writes)
	} else {
		r.take(&r.lines[i], reply)
		reply.Release()
	}
	r.exchange.Progress(fmt.Sprintf("Item %d of %d", r.done.Add(1), len(r.tasks)))
}

// itemsThat returns the items whose lines are in the given state.
func (r *run) itemsThat(s state) (items []Item) {
	for _, l := range r.lines {
		if l.state == s {
			items = append(items, l.item)
		}
	}
	return items
}
