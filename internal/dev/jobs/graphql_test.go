//go:build jobs

package jobs

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var yogaFolder = flag.String("graphql", "", "a folder in which npm has installed graphql-yoga")

// yogaShop serves 130 teas, at most 50 to a page.
const yogaShop = `import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createSchema, createYoga } from 'graphql-yoga'

const teas = Array.from({ length: 130 }, (_, i) => ({ id: i, name: 'Tea ' + i, kind: i % 10 ? 'BLACK' : 'GREEN' }))
const resolvers = {
  Query: {
    teas(_, { first, after }) {
      const from = Number(after ?? 0), to = from + Math.min(first, 50)
      return { nodes: teas.slice(from, to), pageInfo: { hasNextPage: to < teas.length, endCursor: String(to) } }
    },
  },
  Mutation: { setPrice: (_, { id }) => teas[id], deleteTea: () => teas.pop() !== undefined },
}
createServer(createYoga({ schema: createSchema({ typeDefs: readFileSync('shop.graphql', 'utf8'), resolvers }) })).listen(process.argv[2], '127.0.0.1')
`

const yogaAPI = `apis:
  shop:
    base-url: http://%s/graphql
    graphql: true
    allow: ["query *", "mutation setPrice"]
`

func startYoga(t *testing.T) agent {
	h, port := newHome(t), testkit.FreePort(t)
	sdl, err := os.ReadFile("../../../testdata/openapi/shop.graphql")
	testkit.Must(t, err)
	testkit.Must(t, os.CopyFS(filepath.Join(h.dir, "node_modules"), os.DirFS(filepath.Join(*yogaFolder, "node_modules"))))
	address := "127.0.0.1:" + port
	h.write("shop.graphql", string(sdl))
	h.write("shop.mjs", yogaShop)
	h.write("fetchmcp.yaml", fmt.Sprintf(yogaAPI, address))
	h.serve(address, "node", "shop.mjs", port)
	return newAgent(t, address, "--config="+filepath.Join(h.dir, "fetchmcp.yaml"))
}

func TestFromASearchToACountInThreeCalls(t *testing.T) {
	const query = `"query($after: String) { teas(first: 50, after: $after) { nodes { id name } pageInfo { hasNextPage endCursor } } }"`
	const count = `{"name":"shop.graphql","arguments":{"query":` + query + `},"max_pages":10,"jq":".data.teas.nodes | length"}`
	a := startYoga(t)
	found := a.call("search_operations", `{"query":"list the teas"}`)
	testkit.Has(t, found, "shop.query.teas:")
	described := a.call("describe_operation", `{"name":"shop.query.teas"}`)
	testkit.Has(t, described, query)
	counted := a.call("read_operation", count)
	testkit.Has(t, counted, "Read 3 page(s), and found no more.", "\n130")

	all := found + "\n" + described + "\n" + counted
	t.Logf("%d bytes:\n%s", len(all), all)
	if len(all) >= 2000 {
		t.Errorf("the three answers have %d bytes, and should have under 2000", len(all))
	}

	testkit.Has(t, a.call("call_operation", `{"name":"shop.graphql","arguments":{"query":"mutation { setPrice(id: 7, cents: 450) { name } }"}}`), "Tea 7")
	_, err := a.server.Call("fetch", `{"url":"`+a.origin+`/graphql","json":{"query":"mutation { setPrice: deleteTea(id: 1) }"}}`)
	testkit.Fails(t, err, "DESTINATION_BLOCKED")
	testkit.Has(t, a.call("read_operation", count), "\n130")
}
