import { mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

// Downloaded models are the one thing that tests share with the machine; they are too large to fetch each time.
process.env.PROMPTSTAT_MODELS_DIR ??= join(homedir(), ".cache", "promptstat", "models");

for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|OPENAI_|CLAUDE|HF_TOKEN|GITHUB_|XDG_)/.test(name)) delete process.env[name];
}
const home = mkdtempSync(join(tmpdir(), "promptstat-home-"));
process.env.HOME = home;
// No test may run a `claude` that happens to be on the PATH.
process.env.PROMPTSTAT_CLAUDE = join(home, "claude");
afterAll(() => rmSync(home, { recursive: true, force: true }));
