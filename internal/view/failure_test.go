package view

import (
	"strings"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

func TestReported(t *testing.T) {
	const failure, warning = "The body reports a failure: ", "The body has a warning: "
	for body, want := range map[string]string{
		`{"data":null, "errors":[ {"message":"No"} ]}`:               failure + `"errors":[{"message":"No"}]`,
		`{"ok":false,"error":"not_authed"}`:                          failure + `"ok":false,"error":"not_authed"`,
		`{"s:Envelope":{"s:Body":{"s:Fault":{"faultstring":"No"}}}}`: failure + `"s:Fault":{"faultstring":"No"}`,
		`{"data":1,"warnings":["late"],"incomplete_results":true}`:   warning + `"warnings":["late"],"incomplete_results":true`,
		`{"meta":{"warnings":["old"]},"_shards":{"failed":1}}`:       warning + `"warnings":["old"],"_shards":{"failed":1}`,
		`{"meta":{"page":1},"_shards":{"failed":0}}`:                 "",
		`{"error":"a","warning":"b"}`:                                failure + `"error":"a"` + "\n" + warning + `"warning":"b"`,
		`{"Envelope":{"Body":{"Report":{"Fault":"San Andreas"}}}}`:   "",
		`{"ok":true,"errors":[],"error":null,"warnings":[]}`:         "",
		`{"errors":false,"error":{"code":0,"message":""},"ok":1}`:    "",
		`{"data":{"error":"a field"},"incomplete_results":false}`:    "",
		`{"status":"error","message":"No"}`:                          failure + `"status":"error","message":"No"`,
		`{"id":1,"status":"error","message":"No"}`:                   "",
		`{"results":[],"error_message":"Bad key"}`:                   failure + `"error_message":"Bad key"`,
		`{"Error Message":"No"}`:                                     failure + `"Error Message":"No"`,
		`{"errcode":0,"errmsg":"ok"}`:                                "",
		`{"id":1,"errorMessage":"Out of disk"}`:                      "",
		`{"partial_results":true}`:                                   warning + `"partial_results":true`,
		`[{"error":"a row"}]`:                                        "",
		`{"error":"a row"}` + "\n{}":                                 "",
	} {
		testkit.Equal(t, strings.Join(Reported(body), "\n"), want)
	}
}
