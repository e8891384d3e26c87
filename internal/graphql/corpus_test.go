//go:build corpus

package graphql

import (
	"flag"
	"os"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

var schemaPath = flag.String("schema", "", "a large schema, as SDL or introspection JSON")

func largeSchema(t testing.TB) string {
	data, err := os.ReadFile(*schemaPath)
	testkit.Must(t, err)
	return string(data)
}

func TestEveryExampleOfALargeSchemaIsValid(t *testing.T) {
	checkExamples(t, guideTo(t, largeSchema(t)))
}

func BenchmarkLoadingALargeSchema(b *testing.B) {
	text := largeSchema(b)
	for b.Loop() {
		guideTo(b, text)
	}
}
