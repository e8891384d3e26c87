import { spawn } from "node:child_process";

const children = [];
process.on("exit", () => children.forEach((child) => child.kill()));

// Starts a server, and resolves once its output matches pattern, whose first
// group is its URL. The server is killed when this process exits.
export function listen(command, args, pattern = /msg=Listening url=(\S+)/) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"] });
  children.push(child);
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        const match = (output += data).match(pattern);
        if (match) resolve({ url: match[1], output: () => output, stop: () => child.kill() });
      });
    }
    child.on("exit", () => reject(new Error(`${command} did not start:\n${output}`)));
  });
}

// Prints the closing line, and exits with the outcome.
export function finish(passed, failed) {
  console.log(`${passed} passed, ${failed} failed`);
  process.exit(failed > 0 || passed === 0 ? 1 : 0);
}
