// Serves LiteParse over stdio, so that the benchmark drives and times it just as it does
// fetchmcp: a running process fetches a PDF, and replies with all of its Markdown.
import { createInterface } from 'node:readline';
import { LiteParse } from '@llamaindex/liteparse';

const parser = new LiteParse({ outputFormat: 'markdown', ocrEnabled: false, quiet: true });

async function read({ url }) {
  const response = await fetch(url);
  const { text } = await parser.parse(Buffer.from(await response.arrayBuffer()));
  return { content: [{ type: 'text', text }] };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) {
    const result = method === 'tools/call' ? await read(params.arguments) : {};
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
  }
}
