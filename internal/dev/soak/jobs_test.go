//go:build soak

package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const (
	batchSize   = 5
	looksNeeded = 3
	// A job that stalls has shortTime, and may run out of it at any step. The others have ampleTime.
	shortTime = 1500 * time.Millisecond
	ampleTime = 2 * time.Minute
	accepts   = "accept"
)

// A jobKind is a call of many requests. When it goes well, it shows the mark of each item.
type jobKind struct {
	name string
	// arguments are JSON members, in which JOB stands for the job's own URL.
	arguments string
	items     int
	// body gives what an item's write must hold. It is nil for a job that only reads.
	body func(j *job, item int) string
}

func numbered(_ *job, item int) string { return fmt.Sprintf(`{"n":%d}`, item) }
func edited(j *job, item int) string   { return strings.Replace(j.record(item), "old", "new", 1) }
func wholeLog(j *job, item int) string { return j.resource("log", item) }

var jobKinds = []jobKind{
	{"a batch of reads", `"url":"JOB/record/{item}","each":[0,1,2,3,4],"jq":".mark"`, batchSize, nil},
	{"a wait", `"url":"JOB/progress/0","until":".done"`, 1, nil},
	{"a search of a large log", `"url":"JOB/log/0","find":"mark-\\S+"`, 1, nil},
	{"a batch of writes", `"url":"JOB/record/{item}","from":"JOB/list/0","each":".items","json":{"n":"{item}"},"jq":".mark"`, batchSize, numbered},
	{"a write and a wait", `"url":"JOB/record/0","json":{"n":0},"until":".done"`, 1, numbered},
	{"an edit", `"url":"JOB/record/0","edit":".state = \"new\""`, 1, edited},
	{"a batch of edits", `"url":"JOB/record/{item}","each":[0,1,2,3,4],"edit":".state = \"new\""`, batchSize, edited},
	{"an upload", `"url":"JOB/record/0","method":"PUT","from":"JOB/record/0"`, 1, (*job).record},
	{"a large upload", `"url":"JOB/record/0","method":"PUT","from":"JOB/log/0"`, 1, wholeLog},
}

// A plan is a kind of job, and what it will meet.
type plan struct {
	jobKind
	// person is the answer to its question, or empty if no rule asks one.
	person string
	// fault meets the first read of one item, or its write.
	fault     fault
	hitsWrite bool
}

// plans returns every kind of job with every fault and every answer, in a seeded order.
func plans() (all []plan) {
	for _, kind := range jobKinds {
		people, targets := []string{""}, []bool{false}
		if kind.body != nil {
			people, targets = []string{"", accepts}, []bool{false, true}
			all = append(all, plan{jobKind: kind, person: "decline"}, plan{jobKind: kind, person: "cancel"})
		}
		for _, person := range people {
			all = append(all, plan{jobKind: kind, person: person})
			for _, hitsWrite := range targets {
				for _, f := range faults {
					all = append(all, plan{kind, person, f, hitsWrite})
				}
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
	return all
}

// A job is one call of a plan.
type job struct {
	plan
	id         int
	url        string
	cancelCall context.CancelFunc
	answer     string

	// The rest is what the origin and the person saw.
	arrivals         []arrival
	questions, looks int
	wasHit           bool
}

func (j *job) String() string {
	return fmt.Sprintf("job %d (%s; person %q; fault %q on item %d, write: %t)", j.id, j.name, j.person, j.fault, j.faultyItem(), j.hitsWrite)
}

func (j *job) faultyItem() int { return j.id % j.items }

// run makes the call of a plan. Its answer is judged later, so that a request which comes after it counts too.
func (l *ledger) run(session *mcp.ClientSession, p plan) {
	ctx, cancelCall := context.WithCancel(l.t.Context())
	defer cancelCall()
	j, timeout := l.open(p, cancelCall), ampleTime
	if p.fault == stall {
		timeout = shortTime
	}
	arguments := members(l.t, strings.ReplaceAll(p.arguments, "JOB", j.url))
	arguments["timeout"] = timeout.Seconds()
	j.answer = callText(ctx, session, "fetch", arguments)
}

// A claim is what an answer says became of one item.
type claim struct {
	// status is 0 if it names none.
	status    int
	isUnknown bool
	// text is the part of the answer that is about the item.
	text string
}

var statusOfWrite = regexp.MustCompile(`was sent once, and gave (\d{3})`)
var statusLine = regexp.MustCompile(`^(\d{3}) `)

// claims reads an answer as a model must: a write of which it has no status and no warning was not sent.
func (j *job) claims() []claim {
	claims := make([]claim, j.items)
	if j.items > 1 {
		for line := range strings.Lines(j.answer) {
			if item := gjson.Get(line, "item"); strings.HasPrefix(line, `{"item":`) {
				claims[item.Int()] = claim{int(gjson.Get(line, "status").Int()), gjson.Get(line, "arrived").Str == "unknown", line}
			}
		}
		return claims
	}
	claims[0] = claim{isUnknown: strings.Contains(j.answer, "may have reached"), text: j.answer}
	for _, pattern := range []*regexp.Regexp{statusLine, statusOfWrite} {
		if found := pattern.FindStringSubmatch(j.answer); found != nil {
			claims[0].status, _ = strconv.Atoi(found[1])
		}
	}
	return claims
}

// statuses returns how the origin answered each write of an item, or each read.
func (j *job) statuses(item int, ofWrites bool) (statuses []int) {
	for _, a := range j.arrivals {
		if a.item == item && a.isWrite == ofWrites {
			statuses = append(statuses, a.status)
		}
	}
	return statuses
}

// A fate is what became of a write.
type fate string

const (
	done      fate = "done"
	failed    fate = "failed"
	unknown   fate = "unknown"
	notSent   fate = "not sent"
	declined  fate = "declined"
	cancelled fate = "cancelled"
)

// audit compares every answer with what the origin saw, and returns how many calls lost a worker.
func (l *ledger) audit() (lostWorkers int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fates := map[fate]int{}
	for _, j := range l.jobs {
		if strings.Contains(j.answer, lostWorker) {
			lostWorkers++
		}
		j.auditOrder(l.t)
		for item, c := range j.claims() {
			if j.body != nil {
				fates[j.auditWrite(l.t, item, c)]++
			}
			j.auditResult(l.t, item, c)
		}
	}
	l.t.Logf("%d jobs; their writes: %v", len(l.jobs), fates)
	for _, f := range []fate{done, failed, unknown, notSent, declined, cancelled} {
		if fates[f] == 0 {
			l.t.Errorf("no write ended as %s, so that was not tested", f)
		}
	}
	return lostWorkers
}

func (j *job) require(t *testing.T, holds bool, format string, args ...any) {
	t.Helper()
	if !holds {
		t.Errorf("%v: %s\nThe origin saw %+v, and the answer is:\n%.1200s", j, fmt.Sprintf(format, args...), j.arrivals, j.answer)
	}
}

// auditOrder checks that each write came once, in its turn, and only after the one before it had succeeded.
func (j *job) auditOrder(t *testing.T) {
	writes := slices.DeleteFunc(slices.Clone(j.arrivals), func(a arrival) bool { return !a.isWrite })
	for turn, write := range writes {
		j.require(t, write.item == turn, "item %d was written in turn %d", write.item, turn)
		j.require(t, turn == 0 || writes[turn-1].status == http.StatusOK, "item %d was written after a failure", write.item)
	}
}

// auditWrite checks what the answer says of an item's write.
func (j *job) auditWrite(t *testing.T, item int, c claim) fate {
	seen := j.statuses(item, true)
	switch {
	case j.isDeclined():
		j.require(t, len(seen) == 0 && c.status == 0, "item %d was declined", item)
		j.require(t, j.lostWorker() || j.questions == 1 && strings.Contains(j.answer, "DESTINATION_BLOCKED"), "one question must end in a refusal")
		return declined
	case j.fault == cancel && j.wasHit:
		j.require(t, len(seen) == 0 || item <= j.faultyItem(), "item %d was written after the cancel", item)
		return cancelled
	case c.status != 0:
		j.require(t, slices.Equal(seen, []int{c.status}), "item %d is said to have got %d", item, c.status)
		if c.status != http.StatusOK {
			return failed
		}
		return done
	case c.isUnknown:
		j.require(t, len(seen) == 1 || j.fault == stall, "item %d is said to be unknown, though it was never sent", item)
		return unknown
	}
	j.require(t, len(seen) == 0, "item %d arrived, and the answer does not say so", item)
	return notSent
}

// auditResult checks that an item is shown only as the origin gave it, and that it is shown unless something prevented that.
func (j *job) auditResult(t *testing.T, item int, c claim) {
	isShown := strings.Contains(c.text, j.mark(item))
	if j.body == nil && c.status != 0 {
		j.require(t, slices.Contains(j.statuses(item, false), c.status), "item %d is said to have got %d", item, c.status)
	}
	if strings.Contains(c.text, "until held") {
		j.require(t, j.looks >= looksNeeded, "the wait ended after %d look(s)", j.looks)
	}
	if strings.Contains(c.text, "No matches") || j.items > 1 && c.text != "" && !isShown && !j.lostWorker() {
		j.require(t, strings.Contains(j.answer, "INCOMPLETE"), "item %d is missing, and nothing says so", item)
	}
	j.require(t, isShown || j.mayLose(item), "item %d is not shown", item)
}

func (j *job) isDeclined() bool { return j.person != "" && j.person != accepts }
func (j *job) lostWorker() bool { return strings.Contains(j.answer, lostWorker) }

// mayLose reports whether what the job met can cost an item its result.
func (j *job) mayLose(item int) bool {
	switch {
	case j.isDeclined(), j.lostWorker(), j.fault == stall:
		return true
	case !j.wasHit:
		return false
	case j.fault == cancel:
		return true
	case j.fault == busy && !j.hitsWrite && !strings.Contains(j.arguments, `"find"`): // every loop waits out a 429
		return false
	case j.body == nil:
		return item == j.faultyItem()
	case j.hitsWrite:
		return item >= j.faultyItem()
	}
	return true // nothing need be written after a read that failed
}
