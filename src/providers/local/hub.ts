import * as z from "zod";
import { readText } from "../http/body.js";
import { webAddress } from "../http/endpoint.js";
import { send } from "../http/transport.js";
import { ProviderError, type ProviderOptions } from "../types.js";
import { download, RefusedError } from "./download.js";
import type { HubSource } from "./source.js";

/** One revision of one repository on the Hugging Face hub, or on a mirror of it. */
export interface Repository {
  /** False when there is no such file. */
  fetchFile(name: string, target: string, sha256?: string): Promise<boolean>;
  /** Empty on a mirror that has no listing. */
  listFiles(): Promise<string[]>;
}

const listingSchema = z.object({ siblings: z.array(z.object({ rfilename: z.string() })) });

export function openRepository(source: HubSource, options: ProviderOptions, signal: AbortSignal): Repository {
  const { repo, revision } = source;
  const { env, timeoutMs } = options;
  const endpoint = endpointOf(env.HF_ENDPOINT);
  const request = {
    env,
    idleMs: timeoutMs,
    leavesServer: true,
    method: "GET",
    headers: authorization(env.HF_TOKEN),
    signal,
  };

  return {
    async fetchFile(name, target, sha256): Promise<boolean> {
      const url = `${endpoint}/${repo}/resolve/${revision}/${name.split("/").map(encodeURIComponent).join("/")}`;
      const activity = `Downloading ${repo}`;
      const isWeights = /\.(gguf|safetensors)$/i.test(name);
      const onProgress = (done: number, total?: number): void =>
        options.onActivity(isWeights ? { activity, done, total } : { activity });
      try {
        await download({ request: { ...request, url }, target, sha256, onProgress });
        return true;
      } catch (error) {
        if (!(error instanceof RefusedError)) throw error;
        if (error.status === 404) return false;
        // The hub answers alike for a private repository and for one that doesn't exist.
        throw new ProviderError(
          "unknown-model",
          `${endpoint} refused ${repo} (${error.message}). Check its spelling; for a private or gated model, set HF_TOKEN.`,
        );
      }
    },

    async listFiles(): Promise<string[]> {
      try {
        const { body } = await send({ ...request, url: `${endpoint}/api/models/${repo}/revision/${revision}` });
        return listingSchema.parse(JSON.parse(await readText(body))).siblings.map((file) => file.rfilename);
      } catch {
        signal.throwIfAborted();
        return [];
      }
    },
  };
}

function endpointOf(written: string | undefined): string {
  const url = webAddress(written?.trim() || "https://huggingface.co");
  if (url && !url.username && !url.password) return url.origin + url.pathname.replace(/\/+$/, "");
  throw new ProviderError(
    "setup",
    "HF_ENDPOINT must be an http or https URL with no login in it. Use HF_TOKEN to log in.",
  );
}

function authorization(written: string | undefined): Record<string, string> {
  const token = written?.trim();
  if (!token) return {};
  // Checked here so that the error names the variable, and never quotes the token.
  if (/[^!-~]/.test(token))
    throw new ProviderError("credentials", "HF_TOKEN holds a character that no token has. Copy it again.");
  return { authorization: `Bearer ${token}` };
}
