package jq

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

// checkInputs compares what is read from text, and where it fails, with package json.
func checkInputs(t testkit.T, text string) {
	in, decoder := newInputs(text), json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for {
		var want any
		got, ok := in.Next()
		err := decoder.Decode(&want)
		testkit.Equal(t, ok, !errors.Is(err, io.EOF))
		if !ok {
			return
		}
		if err != nil {
			testkit.Equal(t, fmt.Sprint(got), fmt.Sprintf("the body is not JSON after byte %d: %v", decoder.InputOffset(), err))
			return
		}
		testkit.That(t, reflect.DeepEqual(got, want), "the same values are read from "+text)
	}
}

func TestInputsAgreeWithPackageJSON(t *testing.T) {
	tokens := rapid.SampledFrom([]string{
		"[", "]", "{", "}", ",", ":", " ", "\n", `"`, `\`, "0", "1", "-", ".", "e", "true", "null", "false",
		`"a"`, `"a":`, `"é\n\ud800"`, "\"\xff\"", `{"a":1,"a":[]}`, `[1.50,{},""]`,
	})
	testkit.Property(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.SliceOfN(tokens, 0, 7), 50, 50).Draw(t, "texts") {
			checkInputs(t, strings.Join(text, ""))
		}
	})
}

func FuzzInputs(f *testing.F) {
	f.Add(`{"a":[1,2,],"b":"\u00e9"} 01`)
	f.Add(strings.Repeat("[", 2*quickDepth) + strings.Repeat("]", 2*quickDepth) + "7")
	f.Fuzz(func(t *testing.T, text string) { checkInputs(t, text) })
}
