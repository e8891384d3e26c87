// Validates a release with the official tool and schema. Then it unpacks this
// platform's archive and bundle outside the checkout, and reads a page and a PDF with each.
// Usage: node release.mjs DIST-FOLDER REGISTRY-MODULE-FOLDER

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { getMcpConfigForManifest, unpackExtension, validateManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { finish } from "./listen.mjs";

const [dist, registry] = process.argv.slice(2);
const readJSON = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const sha256 = (name) => createHash("sha256").update(readFileSync(join(dist, name))).digest("hex");
const bundles = readdirSync(dist).filter((name) => name.endsWith(".mcpb"));
const native = bundles.find((name) => name.endsWith(`_${process.platform}_${process.arch.replace("x64", "amd64")}.mcpb`));
assert(native, `${dist} has nothing for this platform`);
const elsewhere = mkdtempSync(join(tmpdir(), "fetchmcp-"));
process.on("exit", () => rmSync(elsewhere, { recursive: true }));

const pdf = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 100] /Contents 4 0 R
  /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 36>> stream
BT /F 12 Tf 20 50 Td (Jasmine) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF`;
const files = { "/page": ["text/html", "<h1>Tea</h1><p>Try <b>oolong</b>.</p>"], "/pdf": ["application/pdf", pdf] };
const origin = createServer((request, response) => {
  const [type, body] = files[request.url];
  response.setHeader("Content-Type", type).end(body);
}).listen(0, "127.0.0.1");
await once(origin, "listening");
const host = `127.0.0.1:${origin.address().port}`;

async function read(server, more = async () => {}) {
  const client = new Client({ name: "release", version: "1" });
  await client.connect(new StdioClientTransport({ ...server, cwd: elsewhere, stderr: "ignore" }));
  const text = async (path) => (await client.callTool({ name: "read_url", arguments: { url: `http://${host}${path}` } })).content[0].text;
  try {
    assert.match(await text("/page"), /Try \*\*oolong\*\*/);
    assert.match(await text("/pdf"), /^Jasmine$/m);
    await more(client);
  } finally {
    await client.close();
  }
}

function assertNotices(folder) {
  assert.match(readFileSync(join(folder, "LICENSE"), "utf8"), /MIT/);
  assert.match(readFileSync(join(folder, "NOTICES.txt"), "utf8"), /go-pdfium v.*wazero v/s);
}

const checks = {
  "the checksums"() {
    const others = readdirSync(dist).filter((name) => name !== "checksums.txt");
    const listed = readFileSync(join(dist, "checksums.txt"), "utf8").trim().split("\n");
    assert.deepEqual(listed.sort(), others.map((name) => `${sha256(name)}  ${name}`).sort());
  },
  "server.json"() {
    const listing = readJSON(dist, "server.json");
    const schema = readJSON(registry, "internal/validators/schemas", `${listing.$schema.split("/").at(-2)}.json`);
    const ajv = addFormats(new Ajv({ strict: false }));
    assert(ajv.validate(schema, listing), ajv.errorsText());
    assert.deepEqual(listing.packages.map((p) => [basename(p.identifier), p.fileSha256]).sort(), bundles.map((name) => [name, sha256(name)]).sort());
  },
  async "each bundle's manifest"() {
    for (const name of bundles) {
      assert(await unpackExtension({ mcpbPath: join(dist, name), outputDir: join(elsewhere, name), silent: true }), name);
      assert(validateManifest(join(elsewhere, name, "manifest.json")), name);
      assertNotices(join(elsewhere, name));
    }
  },
  async "the bundle, with one field of its form filled in"() {
    const extensionPath = join(elsewhere, native);
    const manifest = readJSON(extensionPath, "manifest.json");
    await read(await getMcpConfigForManifest({ manifest, extensionPath, pathSeparator: "/", userConfig: { fetchmcp_allow_private_host: host } }));
  },
  async "the bundle, with every mode 0600 and a config file"() {
    const extensionPath = join(elsewhere, "Claude Extensions $x");
    assert(await unpackExtension({ mcpbPath: join(dist, native), outputDir: extensionPath, silent: true }));
    for (const name of readdirSync(extensionPath)) chmodSync(join(extensionPath, name), 0o600);
    const config = join(elsewhere, "fetchmcp.yaml");
    writeFileSync(config, `read-only: true\napis: {tea: {base-url: "http://${host}"}}`);
    const manifest = readJSON(extensionPath, "manifest.json");
    const server = await getMcpConfigForManifest({ manifest, extensionPath, pathSeparator: "/", userConfig: { fetchmcp_config: config } });
    await read(server, async (client) => {
      const { tools } = await client.listTools();
      assert(!tools.some((tool) => tool.name === "delete"), "the unticked box leaves the file's read-only on");
    });
  },
  async "the archive"() {
    const name = basename(native, ".mcpb");
    execFileSync("tar", ["-xzf", join(dist, `${name}.tar.gz`), "-C", elsewhere]);
    assertNotices(join(elsewhere, name));
    await read({ command: join(elsewhere, name, "fetchmcp"), args: ["--allow-private-host", host] });
  },
};

let failed = 0;
for (const [name, check] of Object.entries(checks)) {
  try {
    await check();
    console.log("ok  ", name);
  } catch (error) {
    failed++;
    console.log("FAIL", name, error);
  }
}
finish(Object.keys(checks).length - failed, failed);
