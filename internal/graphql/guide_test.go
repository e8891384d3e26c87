package graphql

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func describe(t testing.TB, g *Guide, name, part string) string {
	t.Helper()
	m, err := g.Find(name)
	testkit.Must(t, err)
	text, err := g.Describe(m, part)
	testkit.Must(t, err)
	if len(text) > 16_000 || strings.Count(text, "\n") > 1800 {
		t.Errorf("%s has %d bytes in %d lines, which is more than a window", name, len(text), strings.Count(text, "\n"))
	}
	return text
}

func TestDescribe(t *testing.T) {
	g := shop(t)
	teas := describe(t, g, "query.teas", "")
	testkit.Has(t, teas, "# Lists the teas", "first: Int = 20", "enum Kind { BLACK, GREEN }", "stock: Int # Grams in stock.",
		`read_operation {"name":"shop.graphql","arguments":{"query":"query($after: String) { teas(first: 50, after: $after) { nodes { id name } pageInfo { hasNextPage endCursor } } }"}}`)
	testkit.Lacks(t, teas, "Customer")
	testkit.Lacks(t, describe(t, g, "customer", ""), "trackingNumber")
	testkit.Has(t, describe(t, g, "Mutation.addTea", ""), "shop.mutation.addTea", "input NewTea", "enum Kind", "call_operation", `{"input":{"name":"<String>"}}`)
	testkit.Has(t, describe(t, g, "Customer", ""), "shop.Customer, from shop.query.customer", "shipments(after: String): ShipmentConnection")
	testkit.Has(t, describe(t, g, "Customer", "shipments"), "shop.Customer.shipments", "trackingNumber")
	testkit.Has(t, describe(t, g, "query.teas", "Kind"), "enum Kind")
	testkit.Has(t, describe(t, g, "query.node", ""), "Node may be Tea, Customer")
	testkit.Has(t, describe(t, g, "query.oldest", ""), `@deprecated(reason: "Use teas.")`)
	testkit.Has(t, describe(t, g, Endpoint, ""), "operationName")
}

func TestFindSuggests(t *testing.T) {
	g := shop(t, "deleteTea")
	for name, want := range map[string]string{
		"query.tea": "the nearest is teas", "Custmer": "the nearest is Customer", "Tea.zzz": "there are id, name, stock, kind",
		"subscription.priceChanged": "stays open", "mutation.deleteTea": "a rule refuses it", "deleteTea": "a rule refuses it",
	} {
		_, err := g.Find(name)
		testkit.Fails(t, err, want)
	}
}

func lines(g *Guide) string {
	var lines []string
	for _, f := range g.Fields() {
		lines = append(lines, g.Line(f.Member))
	}
	return strings.Join(lines, "\n")
}

func TestAWayStartsAtAFieldThatIsServed(t *testing.T) {
	all := lines(shop(t))
	testkit.Has(t, all, "shop.Shipment.trackingNumber: String (from shop.query.customer > shipments > edges > node)",
		"shop.Voucher.code: String! (from shop.query.find > ... on Voucher)", "(from shop.query.teas > nodes)")
	testkit.Lacks(t, all, "pageInfo", "hasNextPage", "cursor", "priceChanged", "__")

	g := shop(t, "customer", "find", "deleteTea")
	testkit.Has(t, lines(g), "(from shop.query.node > ... on Customer)")
	testkit.Lacks(t, lines(g)+describe(t, g, "mutation", ""), "query.customer", "Voucher", "deleteTea")
}

func TestEveryExampleIsValid(t *testing.T) {
	for _, g := range []*Guide{shop(t), guideTo(t, ManyTypes(30))} {
		checkExamples(t, g)
	}
}

func checkExamples(t *testing.T, g *Guide) {
	for _, owner := range append(g.reached, g.types.Query) {
		members := []Member{{owner: owner}}
		for _, f := range ownFields(owner) {
			members = append(members, Member{g.kindOf(owner), owner, f})
		}
		for _, m := range members {
			describe(t, g, m.Name(), "")
			if w := g.wayTo(m); w != nil {
				example, _ := g.example(w)
				d, err := parseDocument(example.Query, "")
				if err == nil {
					err = g.validate(d)
				}
				if err != nil {
					t.Errorf("%s: %s: %v", m.Name(), example.Query, err)
				}
			}
		}
	}
}

func TestALongTypeIsGivenInParts(t *testing.T) {
	const n = 3000
	var fields, arguments, types strings.Builder
	for i := range n {
		fmt.Fprintf(&fields, `"%s" f%d(a: Int): Int `, strings.Repeat("word ", 40), i)
		fmt.Fprintf(&arguments, "a%d: E%[1]d ", i)
		fmt.Fprintf(&types, "enum E%d { A B } ", i)
	}
	g := guideTo(t, fmt.Sprintf("type Query { big: Big wide(%s): Big } type Big { %s } %s", &arguments, &fields, &types))
	testkit.Has(t, describe(t, g, "query.big", ""), "more", "describe shop.TYPE", "read_operation")
	testkit.Has(t, describe(t, g, "query.wide", ""), "describe shop.TYPE", "read_operation")

	rest, seen := regexp.MustCompile(`The rest is part "(.*)"`), 0
	for part := []string{"", ""}; part != nil; {
		text := describe(t, g, "Big", part[1])
		seen, part = seen+strings.Count(text, "(…): Int")+strings.Count(text, "(a: Int): Int"), rest.FindStringSubmatch(text)
	}
	testkit.Equal(t, seen, n)
}
