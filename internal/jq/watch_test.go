package jq

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const shop = `{"total" : 2, "kind":"status", "caf\u00e9":1, "soap:Body":{"@id":"7"}, "none":{}, "text":"{\"inner\":1}",
	"items":[{"id":1,"state":"open","price":"9","owner":null,"dueAt":"2026-01-02"},{"id":2,"state":"closed","price":"10","owner":null,"tag":"x"}]}`

func notesOn(t *testing.T, filter string) string {
	t.Helper()
	answer, err := evaluate(order{Task{Filter: filter, Input: shop, Variables: Variables{Headers: `{"date":"today"}`}}, true})
	if err != nil {
		return err.Error()
	}
	return strings.Join(answer.Notes, "\n")
}

func TestAKeyThatTheBodyHasNowhereIsNamed(t *testing.T) {
	const status = "The filter reads the key status, which the body has nowhere. The keys at .items[] are: dueAt, id, owner, price, state, tag."
	for _, filter := range []string{
		`[.items[] | select(.status == "open")] | length`, `.items[].status.name`, `.items[]["status"]`, `.items[]."status"`,
		`.items | map({status}) | map(.status)`, `.items[] | {status: .status}`, `.items | group_by(.status)`,
		`.items[] | "\(.status)"`, `.items[] as {$status} | $status`, `def f: .status; .items[] | f`, `.items[] | select(.status)`,
		`.items[] | if .status == 1 then 1 else 0 end`, `del(.items[] | select(.status == 1))`, `.items[] | .owner // .status`,
		`[.items[].status // 0] | add`, `[.items[].status?]`, `.items[] | if .status then 1 else 0 end`,
		`[.items[].status[]?]`, `reduce .items[] as $i (0; . + $i.status)`,
	} {
		testkit.Equal(t, filter+" "+notesOn(t, filter), filter+" "+status)
	}
	for filter, want := range map[string]string{
		`.Body`:                  `The keys at the top are: "soap:Body", "café", items,`,
		`."soap:Body".id2`:       `The keys at ."soap:Body" are: "@id".`,
		`.none.x`:                `The keys at .none are: none.`,
		`.items[0].due_at // 0`:  `are: dueAt, id,`,
		`.text | fromjson | .in`: `The keys there are: inner.`,
		`.rows[]`:                "cannot iterate over: null\nThe filter reads the key rows",
	} {
		testkit.Has(t, notesOn(t, filter), want)
	}
}

func TestANumberInAStringIsPointedOut(t *testing.T) {
	for _, filter := range []string{
		`.items[] | select(.price == 9)`, `.items[] | 5 < .price`, `.items[] | .id != "1"`, `.items[] | .price > "9"`,
		`.items | max_by(.price)`, `[.items[].price] | sort[0]`, `.items[] | .id | IN("1", "2")`,
		`.items | map(.price) | add`, `[.items[].price, "", null] | add[:1]`,
	} {
		testkit.Has(t, filter+" "+notesOn(t, filter), "use tonumber")
	}
}

func TestOrdinaryFiltersGetNoNote(t *testing.T) {
	for _, filter := range []string{
		`.items[].tag`, `.items[0].tag`, `.items[].owner.login`, `.items[] | select(.id > 5) | .nothing`, `.["café"]`,
		`.items | map({n: .id}) | sort_by(.n)`, `to_entries[] | .key, .value`, `.kind | capture("(?<first>.)") | .first`,
		`.text | fromjson | .inner`, `.added = 1 | .added`, `.a.b += [1]`, `del(.nothing)`, `reduce .items[0] as $i ({n: 0}; .sum = .sum + $i.id)`,
		`.items | map(if .id > 5 then {big: true} else {id} end) | map(.big)`, `.items[].tag // "none"`,
		`has("nothing")`, `select(has("nothing")) | .nothing`, `$headers.etag`, `$headers | {etag}`,
		`.items[] | (.price | tonumber) > 9`, `.items[] | .price == "9"`, `.items[] | .state == 0`, `.items[] | .dueAt > "2025"`,
		`.items | sort_by(.state), max_by(.id)`, `.items | map(.price | tonumber) | add`, `.items[] | [.price, " ", .price] | add`,
		`.items[] | .id | IN(1, 2)`, `[.items[0].price] | add`,
	} {
		testkit.Equal(t, filter+" "+notesOn(t, filter), filter+" ")
	}
}

func TestOnlyASlipIsADoubt(t *testing.T) {
	for filter, want := range map[string]string{
		`.items[] | select(.status != "keep")`:    "write (.status // null)",
		`.a // .b // .c // 1, .d`:                 "the key d,",
		`.items[] | select(.price > 50)`:          "use tonumber",
		`.items | sort_by(.price)[] | .price > 5`: "with a number",
		`.items[] | select(.status // null)`:      "",
		`.items[] | select(.error | not)`:         "",
		`.tags = .tags + ["a"]`:                   "",
		`.items | sort_by(.price)`:                "",
	} {
		answer, err := evaluate(order{Task{Filter: filter, Input: shop}, true})
		testkit.Must(t, err)
		testkit.That(t, len(answer.Notes) > 0, filter+" has a note")
		testkit.That(t, strings.Contains(answer.Doubt, want) && (answer.Doubt == "") == (want == ""), filter+" gives "+want+", and not "+answer.Doubt)
	}
}

func sameWithProbes(t testkit.T, filter string) {
	task := Task{Filter: filter, Input: shop}
	plain, plainErr := evaluate(order{task, false})
	probed, probedErr := evaluate(order{task, true})
	testkit.Equal(t, probed.Results, plain.Results)
	testkit.Equal(t, probedErr == nil, plainErr == nil)
}

func TestProbesChangeNoResult(t *testing.T) {
	leaves := []string{".", ".items", ".items[]", ".x", ".x?", ".items[].x.y?", ".id", `.["x"]`, "1", `"9"`, "nan", "{x}", "sort", "max", "add", ".[]?.x", ".total.x.y?", ".[0]?"}
	forms := []string{
		"(%s | %s)", "(%s, %s)", "(%s // %s)", "(%s < %s)", "(%s == %s)", "(%s = %s)", "(%s |= %s)", "[path(%s), (%s)]", "(del(%s) | %s)",
		"(%s)[%s]?.x", "select(%s >= %s)", "(min_by(%s) | %s)", "(%s | IN(%s))", "(%s as {x: $v} | [$v, %s])", "(try %s catch %s)", `{a: %s, b: "\(%s)"}`, "(-(%s).x, (%s)?)",
	}
	var draw func(t *rapid.T, depth int) string
	draw = func(t *rapid.T, depth int) string {
		if depth == 0 {
			return rapid.SampledFrom(leaves).Draw(t, "leaf")
		}
		below := rapid.IntRange(0, depth-1)
		return fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), draw(t, below.Draw(t, "left")), draw(t, below.Draw(t, "right")))
	}
	testkit.Property(t, func(t *rapid.T) { sameWithProbes(t, "["+draw(t, 3)+"]") })
}

func BenchmarkNotes(b *testing.B) {
	input := "[" + strings.Repeat(`{"id":1,"state":"open","user":{"login":"a"}},`, 20000) + "{}]"
	for _, key := range []string{"state", "status"} {
		for _, withNotes := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/%v", key, withNotes), func(b *testing.B) {
				task := Task{Filter: fmt.Sprintf(`map(select(.%s == "open" and .id > 0)) | sort_by(.user.login) | length`, key), Input: input}
				for b.Loop() {
					_, err := evaluate(order{task, withNotes})
					testkit.Must(b, err)
				}
			})
		}
	}
}
