// Hands the test a listener on each port of this namespace's loopback, then runs Node with the other arguments.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

const [ports, ...args] = process.argv.slice(2);
for (const port of ports.split(",").filter(Boolean).map(Number)) {
  const listener = createServer().listen(port, "127.0.0.1");
  await once(listener, "listening");
  process.send(port, listener);
  await once(process, "message");
  listener.close();
}
const child = spawn(process.execPath, args, { stdio: "inherit" });
process.on("disconnect", () => child.kill("SIGKILL"));
child.on("exit", (code) => process.exit(code ?? 1));
