package main

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// lastWords ends every body, so that a reply shows that it is whole.
const lastWords = "the-very-end"

// newOrigin serves each body from memory. The number in a path is the size in MB.
func newOrigin() http.Handler {
	mux := http.NewServeMux()
	serve := func(path, contentType, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			_, _ = io.WriteString(w, body)
		})
	}
	serve("/small", "application/json", `{"id":7,"name":"widget","tags":["a","b"],"note":"`+lastWords+`"}`)
	for _, megabytes := range []int{1, 10} {
		serve(fmt.Sprint("/page/", megabytes), "text/html; charset=utf-8", page(megabytes*1_000_000))
		serve(fmt.Sprint("/json/", megabytes), "application/json", records(megabytes*1_000_000))
	}
	return mux
}

// page returns HTML as dense in tags and quotes as generated reference pages are.
func page(size int) string {
	var html strings.Builder
	html.WriteString("<!doctype html><title>Reference</title><nav><a href=\"/\">Home</a></nav><main><h1>Reference</h1>\n")
	for i := 0; html.Len() < size-1000; i++ {
		fmt.Fprintf(&html, `<section id="part-%[1]d"><h2>Part %[1]d<a class="headerlink" href="#part-%[1]d">¶</a></h2>
<p>The <a class="reference internal" href="types.html#t%[1]d"><code class="xref"><span class="pre">widget</span></code></a> type
holds “naïve” values &amp; compares them by <em>identity</em>, unless it is told otherwise.</p>
<div class="highlight-python"><pre><span class="gp">&gt;&gt;&gt; </span><span class="n">spin</span><span class="p">(</span><span class="mi">%[1]d</span><span class="p">)</span></pre></div>
<table><tr><th>Name</th><th>Meaning</th></tr><tr><td>size</td><td>How many there are</td></tr></table></section>
`, i)
	}
	return html.String() + "<p>" + lastWords + "</p></main>"
}

func records(size int) string {
	var json strings.Builder
	json.WriteString(`{"items":[`)
	for i := 0; json.Len() < size; i++ {
		fmt.Fprintf(&json, `{"id":%d,"name":"item %[1]d","tags":["a","b"],"owner":{"login":"user%[1]d","admin":false}},`, i)
	}
	return json.String() + `{"name":"` + lastWords + `"}]}`
}
