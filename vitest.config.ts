import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Tests get what users get: the bundle, which also loads several times faster than the source.
const built = (name: string): string => fileURLToPath(new URL(`dist/${name}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^promptstat$/, replacement: built("index.js") },
      { find: /^promptstat\/vitest$/, replacement: built("vitest.js") },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/node_modules/**"],
    server: { deps: { external: [/\/dist\/[^/]+\.js$/] } },
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/isolate.ts",
    // Most tests wait on a child process, so even a machine with two cores has room for three.
    // Test files share no state, and a fresh process for each would spend a sixth of the time on starting.
    isolate: false,
    maxWorkers: Math.max(3, availableParallelism() - 1),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
