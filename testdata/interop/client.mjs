// Lists and calls every tool with the official TypeScript client, over each transport.
// It also accepts and declines the questions of an ask rule.
// Usage: node client.mjs PATH-TO-FETCHMCP

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { finish, listen } from "./listen.mjs";

const guarded = [];
const origin = createServer(async (request, response) => {
  if (request.url.startsWith("/guarded/")) guarded.push(request.url);
  const body = await text(request);
  response.setHeader("Content-Type", "application/json");
  setTimeout(() => response.end(JSON.stringify({ method: request.method, body })), request.url === "/slow" ? 2500 : 0);
}).listen(0, "127.0.0.1");
await once(origin, "listening");
const url = `http://127.0.0.1:${origin.address().port}`;

const folder = mkdtempSync(join(tmpdir(), "fetchmcp-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const config = join(folder, "fetchmcp.yaml");
writeFileSync(config, `apis: {guarded: {base-url: "${url}/guarded", ask: ["DELETE /**"]}}`);

const command = process.argv[2];
const args = ["--config", config, "--allow-private-host", "127.0.0.1", "--tools", "fetch,raw,rest,api", "--openapi", "testdata/openapi/shop.yaml", "--api-base-url", url];
const endpoint = async (...flags) => new URL((await listen(command, [...args, "--port", "0", ...flags])).url);
const transports = {
  stdio: async () => new StdioClientTransport({ command, args, stderr: "ignore" }),
  "streamable HTTP": async () => new StreamableHTTPClientTransport(await endpoint("--transport", "http")),
  "stateless HTTP": async () => new StreamableHTTPClientTransport(await endpoint("--transport", "http", "--stateless-http")),
  SSE: async () => new SSEClientTransport(await endpoint("--transport", "sse")),
};

async function exercise(client) {
  const call = (name, input, options) => client.callTool({ name, arguments: input }, undefined, options);
  assert.equal((await client.listTools()).tools.length, 14);
  assert.match((await call("read_url", { url, jq: ".method" })).content[0].text, /GET/);

  const raw = await call("fetch_url_raw", { url, method: "PUT", body: "é" });
  assert.deepEqual(raw.structuredContent.body_json, { method: "PUT", body: "é" });
  assert.deepEqual(JSON.parse(raw.content[0].text), raw.structuredContent);

  for (const tool of ["get", "post", "put", "patch", "delete"]) {
    assert.equal(JSON.parse((await call(tool, { url })).structuredContent.body).method, tool.toUpperCase());
  }
  assert.equal((await call("http_request", { url: "nonsense" })).isError, true);
  assert.deepEqual((await call("addTea", { name: "Assam" })).structuredContent, { method: "POST", body: '{"name":"Assam"}' });

  let notifications = 0;
  const cut = await call("fetch", { url: `${url}/slow`, view: "raw", max_bytes: 10 }, { onprogress: () => notifications++ });
  assert.ok(notifications > 0, "a slow call reports progress");
  const next = JSON.parse(cut.content[0].text.split("read_response ").at(-1));
  assert.match((await call("read_response", next)).content[0].text, /\n\n"GET"/);
}

// The person answers as the last segment of the request's path says.
async function answerQuestions(client, canBeAsked) {
  guarded.length = 0;
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    const action = params.message.match(/DELETE.*\/guarded\/(\w+)/s)[1];
    return action === "accept" ? { action, content: { send: true } } : { action };
  });
  for (const action of ["decline", "accept", "cancel"]) {
    const result = await client.callTool({ name: "fetch", arguments: { url: `${url}/guarded/${action}`, method: "DELETE" } });
    assert.equal(!result.isError, canBeAsked && action === "accept", result.content[0].text);
  }
  assert.deepEqual(guarded, canBeAsked ? ["/guarded/accept"] : []);
}

let failed = 0;
for (const [name, transport] of Object.entries(transports)) {
  const client = new Client({ name: "interop", version: "1" }, { capabilities: { elicitation: { form: {} } } });
  try {
    await client.connect(await transport());
    await exercise(client);
    await answerQuestions(client, name !== "stateless HTTP");
    console.log(`ok   ${name}`);
  } catch (error) {
    failed++;
    console.log(`FAIL ${name}`, error);
  }
  await client.close();
}
finish(Object.keys(transports).length - failed, failed);
