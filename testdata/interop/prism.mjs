// Calls every tool of each document against Prism, a mock server that validates
// requests, with every argument filled in from the tool's own schema.
// Usage: node prism.mjs PATH-TO-FETCHMCP DOCUMENT...

import { once } from "node:events";
import { createServer } from "node:net";
import { basename } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { finish, listen } from "./listen.mjs";

// Requests that follow the specification and that Prism refuses, by what it logs.
const prismIsWrong = [
  [/No supported content types/, "Prism takes no body at all where a Swagger 2.0 operation lists no consumes"],
  [/TypeError: .* is not a function/, "Prism crashes on the commas that the path styles prescribe"],
  [/only applicable to array parameter/, "Prism crashes on a delimited object, which OpenAPI 3.1 allows"],
  [/form-data[^]*Reserved characters used/, "Prism wants multipart parts percent-encoded, which they never are"],
  [/form-data[^]*property \w+ must be (array|object)/, "Prism does not read repeated parts as an array, or a JSON part as an object"],
];

function sample(schema) {
  if (schema.anyOf) return sample(schema.anyOf[0]);
  if (schema.enum) return schema.enum[0];
  switch (schema.type) {
    case "object":
      return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, field]) => [key, sample(field)]));
    case "array":
      return [sample(schema.items), sample(schema.items)];
    case "string":
      return schema.contentEncoding ? btoa("bytes") : schema.format === "date-time" ? "2024-01-02T03:04:05Z" : "word";
    case "boolean":
      return true;
    default:
      return schema.minimum ?? 1;
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

const [command, ...documents] = process.argv.slice(2);
const prism = fileURLToPath(new URL("node_modules/.bin/prism", import.meta.url));

// Starts Prism, and fetchmcp in front of it.
async function start(document) {
  const mock = await listen(prism, ["mock", "--multiprocess=false", "--port", await freePort(), document], /listening on (http:[\w./:]+)/);
  const args = ["--openapi", document, "--api-base-url", mock.url, "--credential", `${mock.url} api_key: special-key`];
  const client = new Client({ name: "prism", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: { API_TOKEN: "oauth-token" }, stderr: "ignore" }));
  return { client, mock, stop: () => (mock.stop(), client.close()) };
}

let passed = 0;
let known = 0;
let failed = 0;
for (const document of documents) {
  let run = await start(document);
  for (const tool of (await run.client.listTools()).tools) {
    // The verdict is in the log: Prism answers a valid request with any response of the document, errors too.
    const before = run.mock.output().length;
    const { content } = await run.client.callTool({ name: tool.name, arguments: sample(tool.inputSchema) });
    await delay(100);
    const log = run.mock.output().slice(before);
    const accepted = log.includes("The request passed the validation rules");
    const excuse = prismIsWrong.find(([pattern]) => pattern.test(log))?.[1];
    if (accepted) {
      passed++;
      continue;
    }
    if (excuse) known++;
    else failed++;
    console.log(excuse ? "known" : "FAIL ", basename(document), `${tool.name}:`, excuse ?? `${content[0].text}\n${log}`);
    await run.stop(); // Prism may have crashed
    run = await start(document);
  }
  await run.stop();
}
console.log(`${known} known disagreements`);
finish(passed, failed);
