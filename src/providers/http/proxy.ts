import { type ClientRequest, type RequestOptions, request as requestHttp } from "node:http";
import { Agent, request as requestHttps } from "node:https";
import { BlockList, isIP } from "node:net";
import { unescape as decode } from "node:querystring";
import type { Duplex } from "node:stream";
import { connect as connectTls } from "node:tls";
import { urlToHttpOptions } from "node:url";
import { codeOf } from "../../core/errors.js";
import { memoised } from "../../core/memo.js";
import type { Env } from "../../core/model.js";
import { UnbilledError } from "../types.js";
import { UNREACHED, webAddress } from "./endpoint.js";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Node hands an agent every option but `signal`. */
type Options = RequestOptions & { cancel?: AbortSignal };

/** Starts a request through the proxy that `variable` names. Undefined where the target is exempt. */
export function requestByProxy(target: URL, options: Options, variable: string, env: Env): ClientRequest | undefined {
  const exempt = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  if (exempt.some((entry) => entry && covers(entry, target))) return undefined;
  const written = env[variable]?.trim() ?? "";
  const proxy = webAddress(written.includes("://") ? written : `http://${written}`);
  // A proxy on another machine would reach its own localhost, not this one.
  if (LOOPBACK.test(target.hostname) && !LOOPBACK.test(proxy?.hostname ?? "")) return undefined;
  if (!proxy) {
    throw new UnbilledError("setup", `${variable} must be an http or https address, such as http://proxy:3128.`);
  }
  if (target.protocol === "https:") return requestHttps({ ...options, agent: tunnelsThrough(proxy.href) });
  return requestOf(proxy, { ...options, path: target.origin + options.path }, target.host);
}

/** An entry of `NO_PROXY` is `*`, a range of addresses, or a host and its subdomains, with or without a port. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const bare = (host: string): string => host.replace(/^\[|\]$|^\*?\./g, "");
  const host = bare(hostname);
  const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (bits) {
    const family = isIP(host);
    if (!family || family !== isIP(network) || Number(bits) > (family === 4 ? 32 : 128)) return false;
    const range = new BlockList();
    range.addSubnet(network, Number(bits), family === 4 ? "ipv4" : "ipv6");
    return range.check(host, family === 4 ? "ipv4" : "ipv6");
  }
  const [, name = entry, onlyPort] = /^([^:]+|\[.+\]):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && onlyPort !== (port || (protocol === "https:" ? "443" : "80"))) return false;
  return name === "*" || `.${host}`.endsWith(`.${bare(name)}`);
}

/** A request to the proxy itself. Its own failures are named as the proxy's, so that the server is not blamed. */
function requestOf(proxy: URL, options: RequestOptions, host: string): ClientRequest {
  const { protocol, hostname, port } = urlToHttpOptions(proxy);
  const login = Buffer.from(`${decode(proxy.username)}:${decode(proxy.password)}`).toString("base64");
  const headers = { ...options.headers, host, ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) };
  const servername = isIP(hostname ?? "") ? "" : proxy.hostname;
  const start = protocol === "https:" ? requestHttps : requestHttp;
  return start({ ...options, protocol, hostname, port, headers, servername }).on("error", (error) => {
    if (!UNREACHED.test(codeOf(error) ?? "")) return;
    const advice = `Check HTTPS_PROXY and HTTP_PROXY, or add ${host.replace(/:443$/, "")} to NO_PROXY.`;
    error.cause = new UnbilledError(
      "transient",
      `Could not reach the proxy ${proxy.host} (${codeOf(error)}). ${advice}`,
    );
  });
}

const tunnelsThrough = memoised((proxy: string): Agent => new TunnelAgent(new URL(proxy)), 8);

/** Keeps tunnels open between calls. The proxy sees only the server's name: the key and the prompt are encrypted. */
class TunnelAgent extends Agent {
  private readonly proxy: URL;

  constructor(proxy: URL) {
    super({ keepAlive: true });
    this.proxy = proxy;
  }

  override createConnection(options: Options, done: (error: Error | null, socket: Duplex) => void): undefined {
    const { host, port, timeout, cancel: signal } = options;
    const target = `${host?.includes(":") ? `[${host}]` : host}:${port}`;
    const fail = done as (error: Error) => void;
    const opening = requestOf(this.proxy, { method: "CONNECT", path: target, agent: false, timeout, signal }, target);
    opening.on("error", fail);
    opening.on("timeout", () =>
      opening.destroy(new UnbilledError("transient", `The proxy ${this.proxy.host} did not answer.`)),
    );
    opening.on("connect", ({ statusCode = 0 }, socket) => {
      if (statusCode === 200)
        return done(null, connectTls({ ...(options as object), path: undefined, socket: socket.setTimeout(0) }));
      socket.destroy();
      const advice = statusCode === 407 ? " Put its user name and password in HTTPS_PROXY." : "";
      const message = `The proxy ${this.proxy.host} answered ${statusCode} when asked for ${target}.${advice}`;
      fail(new UnbilledError(statusCode >= 500 ? "transient" : "setup", message));
    });
    opening.end();
  }
}
