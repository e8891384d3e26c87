package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// layers are the folders of internal, from the top. A package imports only
// those in a lower row, and others in its own folder. design.md has the same order.
var layers = []string{
	"server host onboard",
	"tools",
	"present",
	"batch poll edit pager form catalog",
	"exchange",
	"tool body",
	"convert jq view listing",
	"format",
	"search fetch",
	"openapi auth audit",
	"config worker spool files session",
	"policy document",
	"graphql yamlx fault",
	"weburl text",
	"asynclog content errclass jsonx lazy memory redact tlsinfo",
}

const module = "github.com/fetchmcp/fetchmcp/internal/"

func folderOf(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return folder
}

func rowOf(name string) int {
	return slices.IndexFunc(layers, func(row string) bool { return slices.Contains(strings.Fields(row), folderOf(name)) })
}

// isProduct leaves out tests, their helpers and the development programs.
func isProduct(file string) bool {
	isForTests := strings.HasSuffix(file, "_test.go") || strings.HasSuffix(path.Dir(file), "test")
	return strings.HasSuffix(file, ".go") && !isForTests && !slices.Contains([]string{"dev", "testkit"}, folderOf(file))
}

// imports returns what each file of the product imports.
func imports(t *testing.T) map[string][]string {
	byFile := map[string][]string{}
	testkit.Must(t, fs.WalkDir(os.DirFS("../.."), ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !isProduct(file) {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+file, nil, parser.ImportsOnly)
		testkit.Must(t, err)
		byFile[file] = nil
		for _, spec := range parsed.Imports {
			byFile[file] = append(byFile[file], strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	}))
	testkit.That(t, len(byFile) > 100, "the source is found")
	return byFile
}

func TestImportsPointDown(t *testing.T) {
	for file, imported := range imports(t) {
		testkit.That(t, rowOf(file) >= 0, file+" is in a layer")
		for _, name := range imported {
			if name, isOurs := strings.CutPrefix(name, module); isOurs && folderOf(name) != folderOf(file) {
				testkit.That(t, rowOf(name) > rowOf(file), file+" lies above "+name)
			}
		}
	}
}

func TestWhatIsLowerIsStillNotForEveryone(t *testing.T) {
	users := map[string][]string{
		"github.com/modelcontextprotocol/go-sdk": {"server"},
		module + "tool":                          {"server", "tools", "present"},
	}
	for file, imported := range imports(t) {
		for _, name := range imported {
			for guarded, allowed := range users {
				if strings.HasPrefix(name+"/", guarded+"/") {
					testkit.That(t, slices.Contains(allowed, folderOf(file)), file+" does without "+name)
				}
			}
		}
	}
}
