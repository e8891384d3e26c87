// Demo starts a sample API on loopback, and shows a fetchmcp binary answering calls over stdio.
package main

import (
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/fetchmcp/fetchmcp/internal/dev/child"
	"github.com/fetchmcp/fetchmcp/internal/format/pdf/pdftest"
)

const sampleKey = "demo-key-0123456789"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: demo PATH-TO-FETCHMCP")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(binary string) error {
	api := httptest.NewServer(sampleAPI())
	defer api.Close()
	if err := os.Setenv("DEMO_KEY", sampleKey); err != nil {
		return err
	}
	server, err := child.Start(binary,
		"--allow-private-host", api.Listener.Addr().String(), "--credential", api.URL+" X-API-Key: {env.DEMO_KEY}")
	if err != nil {
		return err
	}
	defer server.Stop()

	var lastID string
	for _, step := range []struct{ title, tool, arguments string }{
		{"A page's outline", "read_url", `{"url":"$API/guide","view":"outline"}`},
		{"One section of it, with no second request", "read_response", `{"id":"$ID","section":"limits"}`},
		{"Large JSON shows its shape", "read_url", `{"url":"$API/orders"}`},
		{"jq picks from it", "read_response", `{"id":"$ID","jq":".orders | max_by(.total) | {id, total}"}`},
		{"Every page of a list, as one", "read_url", `{"url":"$API/teas?page=1","max_pages":10,"jq":"map(.name)"}`},
		{"One request for each item of a list", "read_url", `{"from":"$API/orders","each":".orders[:3][].id","url":"$API/orders/{item}","jq":".state"}`},
		{"A document, changed in place", "fetch", `{"url":"$API/orders/1","edit":".state = \"sent\""}`},
		{"A wait for a job", "fetch", `{"url":"$API/exports","method":"POST","until":".done"}`},
		{"One page of a PDF", "read_url", `{"url":"$API/terms.pdf#page=2"}`},
		{"A login, through the page's own form", "fetch", `{"url":"$API/login","session":"shop","fill":{"user":"buyer"}}`},
		{"The server adds the API key, and the model never sees it", "read_url", `{"url":"$API/whoami"}`},
		{"A JSON POST", "post", `{"url":"$API/orders","json":{"id":9007199254740993}}`},
		{"The exact response", "fetch_url_raw", `{"url":"$API/guide","max_response_bytes":40}`},
		{"Other private addresses stay closed", "fetch_url_raw", `{"url":"http://127.0.0.1:1/"}`},
	} {
		arguments := strings.NewReplacer("$API", api.URL, "$ID", lastID).Replace(step.arguments)
		text, err := server.Call(step.tool, arguments)
		if err != nil {
			return err
		}
		status, _, _ := strings.Cut(text, "\n")
		_, lastID, _ = strings.Cut(status, "id=")
		fmt.Printf("# %s\n> %s %s\n%s\n\n", step.title, step.tool, arguments, strings.TrimSpace(text))
	}
	return nil
}

const guide = `<!doctype html><title>Shop API</title><nav><a href="/">Home</a></nav>
<main><h1>Shop API</h1><p>Everything is JSON.</p>
<h2 id="orders">Orders</h2><p>List them at <a href="/orders">/orders</a>.</p>
<h2 id="limits">Limits</h2>
<table><tr><th>Plan<th>Calls a minute<tr><td>Free<td>60<tr><td>Team<td>6000</table></main>`

func sampleAPI() http.Handler {
	mux := http.NewServeMux()
	reply := func(pattern string, status int, contentType string, body func(*http.Request) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			text := body(r)
			w.Header().Set("Content-Type", contentType)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, text)
		})
	}
	reply("GET /guide", http.StatusOK, "text/html", func(*http.Request) string { return guide })
	reply("GET /whoami", http.StatusOK, "application/json", func(r *http.Request) string {
		return fmt.Sprintf(`{"key": %q, "valid": %t}`, r.Header.Get("X-API-Key"), r.Header.Get("X-API-Key") == sampleKey)
	})
	reply("GET /orders", http.StatusOK, "application/json", func(*http.Request) string {
		orders := make([]string, 5000)
		for i := range orders {
			orders[i] = fmt.Sprintf(`{"id":%d,"total":%d,"items":["tea","jam"]}`, i+1, i*37%5003)
		}
		return `{"orders":[` + strings.Join(orders, ",") + "]}"
	})
	reply("GET /terms.pdf", http.StatusOK, "application/pdf", func(*http.Request) string {
		return string(pdftest.New("Orders ship in two days.", "Returns are free for a month."))
	})
	reply("GET /login", http.StatusOK, "text/html", func(*http.Request) string {
		return `<form method="post"><input type="hidden" name="token" value="42"><input name="user"><button>Log in</button></form>`
	})
	reply("POST /login", http.StatusOK, "text/html", func(r *http.Request) string {
		return html.EscapeString("Welcome, " + r.FormValue("user") + ". Your token was " + r.FormValue("token") + ".")
	})
	mux.HandleFunc("GET /teas", teas)
	reply("GET /orders/{id}", http.StatusOK, "application/json", func(r *http.Request) string {
		return fmt.Sprintf(`{"state":"packed","id":%q,"kg":1.50}`, r.PathValue("id"))
	})
	reply("PUT /orders/{id}", http.StatusOK, "application/json", echo)
	mux.HandleFunc("POST /exports", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/exports/1")
		w.WriteHeader(http.StatusAccepted)
	})
	var looks atomic.Int32
	reply("GET /exports/1", http.StatusOK, "application/json", func(*http.Request) string { return fmt.Sprintf(`{"done":%t}`, looks.Add(1) > 2) })
	reply("POST /orders", http.StatusCreated, "application/json", echo)
	return mux
}

func echo(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	return string(body)
}

// teas serves one tea a page.
func teas(w http.ResponseWriter, r *http.Request) {
	names := []string{"Assam", "Oolong", "Sencha"}
	page, _ := strconv.Atoi(r.FormValue("page"))
	if page = min(max(page, 1), len(names)); page < len(names) {
		w.Header().Set("Link", fmt.Sprintf(`<?page=%d>; rel="next"`, page+1))
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `[{"name":%q}]`, names[page-1])
}
