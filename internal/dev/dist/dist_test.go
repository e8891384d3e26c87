package main

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/fetchmcp/fetchmcp/internal/config"
	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestNoticesCoverWhatIsLinkedAndNoMore(t *testing.T) {
	var text strings.Builder
	testkit.Must(t, writeNotices(&text, platform{runtime.GOOS, runtime.GOARCH}))
	testkit.Has(t, text.String(), "\nGo: LICENSE\n", "modelcontextprotocol/go-sdk v", ": zstd/internal/xxhash/LICENSE.txt\n", "The PDFium Authors", "FreeType")
	testkit.Lacks(t, text.String(), "pgregory.net/rapid")
}

func TestAPackageNeedsALicence(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "a", "b")
	testkit.Must(t, os.MkdirAll(dir, 0o700))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "license.go"), nil, 0o600))
	found := notices{}
	testkit.Fails(t, found.add("m", root, dir), "m has no licence")

	testkit.Must(t, os.WriteFile(filepath.Join(root, "a", "COPYING"), nil, 0o600))
	testkit.Must(t, found.add("m", root, dir))
	testkit.Equal(t, slices.Collect(maps.Keys(found)), []string{"m: a/COPYING"})
}

func TestTheFormsDefaultsChangeNoSetting(t *testing.T) {
	m := gjson.ParseBytes(manifest("v1.2.3", platform{"windows", "amd64"}))
	testkit.Equal(t, m.Get("[version,compatibility.platforms.0,server.entry_point]").Raw, `["1.2.3","win32","fetchmcp.exe"]`)

	var env []string
	for variable, placeholder := range m.Get("server.mcp_config.env").Map() {
		testkit.Has(t, config.Help()+config.BundleReadOnly, variable)
		preset := m.Get(strings.Trim(placeholder.Str, "${}") + ".default")
		if !preset.Exists() {
			t.Errorf("%s has no default", placeholder)
		}
		env = append(env, variable+"="+preset.String())
	}
	line, err := config.Parse(nil)
	testkit.Must(t, err)
	launch, err := line.Launch(testkit.Env(env...))
	testkit.Must(t, err)
	testkit.Equal(t, launch.Args, []string{})
}

func TestTheTickBoxCanOnlyAddReadOnly(t *testing.T) {
	for _, c := range []struct {
		box, inFile string
		want        bool
	}{{"false", "false", false}, {"true", "false", true}, {"false", "true", true}} {
		line, err := config.Parse([]string{"--config", testkit.WriteFile(t, "c.yaml", "read-only: "+c.inFile)})
		testkit.Must(t, err)
		settings, err := line.Load(testkit.Env(config.BundleReadOnly + "=" + c.box))
		testkit.Must(t, err)
		testkit.Equal(t, settings.Rules.ReadOnly, c.want)
	}
}

func TestABundlesProgramCanBeRun(t *testing.T) {
	data, err := zipOf("", []file{{"fetchmcp", 0o755, []byte("x")}})
	testkit.Must(t, err)
	bundle, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	testkit.Must(t, err)
	testkit.Equal(t, bundle.File[0].Name+" "+bundle.File[0].Mode().String(), "fetchmcp -rwxr-xr-x")
}
