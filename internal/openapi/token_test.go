package openapi

import (
	"fmt"
	"testing"

	"github.com/fetchmcp/fetchmcp/internal/testkit"
)

const schemes = `{
	basic: {type: http, scheme: basic}, query: {type: apiKey, in: query, name: key}, cookie: {type: apiKey, in: cookie, name: sid},
	header: {type: apiKey, in: header, name: X-Key}, oauth: {type: oauth2}, tls: {type: mutualTLS},
	word: {type: apiKey, in: header, name: Authorization, description: 'Tokens must be prepended with "token" and a space.'}}`

func TestWhereATokenGoes(t *testing.T) {
	for security, want := range map[string]string{
		"[{query: []}]":  "query key ",
		"[{cookie: []}]": "cookie sid ",
		"[{basic: []}, {query: []}, {header: []}]":   "header X-Key ",
		"[{header: [], cookie: []}, {oauth: [all]}]": "header Authorization Bearer",
		"[{word: []}]": "header Authorization token",
		"[{tls: []}]":  "  ",
		"[]":           "header X-Key ",
	} {
		token := only(t, v3+", security: [{basic: []}], components: {securitySchemes: "+schemes+"}", "/", "{get: {security: "+security+"}}").Token
		testkit.Equal(t, fmt.Sprint(token.In, " ", token.Name, " ", token.Scheme), want)
	}
}

func TestTheModelIsNotAskedForTheToken(t *testing.T) {
	d, err := Open(served("{" + v3 + ", components: {securitySchemes: " + schemes + "}, " +
		"paths: {/: {get: {security: [{query: []}], parameters: [{name: key, in: query}, {name: q, in: query}]}}}}"))
	testkit.Must(t, err)
	loaded, _, err := d.Operations(Serving{BaseURL: testBase, HasToken: true})
	testkit.Must(t, err)
	testkit.Equal(t, inputSchema(t, loaded[0]).Get("properties.@keys").Raw, `["q"]`)
}
