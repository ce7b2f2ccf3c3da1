import type { IncomingMessage } from "node:http";
import { type Socket, connect as connectTcp } from "node:net";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import { addressOf } from "../../src/client/address.ts";
import { proxyFor } from "../../src/client/proxy.ts";
import { PROTOCOLS, base64, connect, failure, get, post, serve } from "./servers.ts";

const proxyOf = (server: string, env: NodeJS.ProcessEnv, url?: string) =>
  proxyFor(addressOf(new URL(server)), url, env);

test.each([
  ["api.example.com", "", true],
  ["localhost", "", false],
  ["127.8.0.1", "", false],
  ["[::1]", "", false],
  ["api.example.com", "*", false],
  ["example.com", "example.com", false],
  ["api.example.com", "other.org, EXAMPLE.com ,", false],
  ["badexample.com", "example.com", true],
  ["api.example.com", ".example.com", false],
  ["example.com", ".example.com", true],
  ["api.example.com", "*.example.com", false],
  ["example.com", "*.example.com", true],
  ["example.com", "example.com:443", false],
  ["example.com:6443", "example.com:443", true],
  ["10.96.0.1", "10.96.0.1", false],
  ["10.96.0.1:6443", "10.96.0.1:443", true],
  ["10.96.0.1", "10.96.3.4/16", false],
  ["10.97.0.1", "10.96.0.0/16", true],
  ["10.96.0.1", "0.1, 10.96.0.0/99, 10.*", true],
  ["example.com", "10.0.0.0/8", true],
  ["[fd00::1]", "fd00:0::1", false],
  ["[fd00::1]", "[fd00::1]:443", false],
  ["[fd00::1]", "fd00::/8", false],
  ["[fd00::1]", "10.0.0.0/8", true],
])("for %s with NO_PROXY=%j, whether a proxy is used is %s", (host, exempt, used) => {
  expect(proxyOf(`https://${host}`, { HTTPS_PROXY: "proxy.test:3128", NO_PROXY: exempt }) !== undefined).toBe(used);
});

test("proxy-url goes before the environment, capitals before small letters, and each scheme has its variable", () => {
  const env = { HTTPS_PROXY: "https://upper.test", https_proxy: "lower.test", http_proxy: "plain.test:3128" };
  expect(proxyOf("https://a.test", env)).toMatchObject({ secure: true, hostname: "upper.test", port: 443 });
  expect(proxyOf("https://a.test", { ...env, HTTPS_PROXY: "" })).toMatchObject({ hostname: "lower.test", port: 80 });
  expect(proxyOf("http://a.test", env)).toMatchObject({ hostname: "plain.test", port: 3128 });
  expect(proxyOf("https://a.test", { ...env, no_proxy: "a.test" })).toBeUndefined();
  expect(proxyOf("https://localhost", { ...env, NO_PROXY: "*" }, "http://own.test")?.hostname).toBe("own.test");
});

/** It tunnels to one port, for one user. */
async function startProxy(protocol: "HTTP/1.1" | "plain HTTP", port: number) {
  const proxy = await serve(protocol, (_, response) => response.writeHead(405).end());
  proxy.server.on("connect", ({ url, headers }: IncomingMessage, socket: Socket) => {
    if (headers["proxy-authorization"] !== `Basic ${base64("me:p@ss/é")}`)
      return socket.end("HTTP/1.1 407 Who\r\n\r\n");
    if (url !== `localhost:${port}`) return socket.end("HTTP/1.1 403 No\r\n\r\n");
    const far = connectTcp(port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const [from, to] of [
      [socket, far],
      [far, socket],
    ] as const) {
      from
        .on("error", () => {})
        .on("close", () => to.destroy())
        .pipe(to);
    }
    return undefined;
  });
  return { ...proxy, as: (login: string) => proxy.url.replace("//", `//${login}@`) };
}

const LOGIN = `me:${encodeURIComponent("p@ss/é")}`;

test.each((["plain HTTP", "HTTP/1.1"] as const).flatMap((outer) => PROTOCOLS.map((inner) => [outer, inner] as const)))(
  "a proxy that speaks %s carries %s, and the server never sees its password",
  async (outer, inner) => {
    const server = await serve(inner, ({ headers }, response) =>
      response.end(headers["proxy-authorization"] ?? "none"),
    );
    const proxy = await startProxy(outer, server.port);
    const url = server.url.replace("127.0.0.1", "localhost");
    const transport = await connect({ ...server.cluster, server: url, "proxy-url": proxy.as(LOGIN) });

    for (const request of [get(), post()]) expect((await transport.request(request)).body.toString()).toBe("none");
    expect(proxy.sockets).toHaveLength(1);
    await transport.close();
    await expect.poll(() => proxy.open() + server.open()).toBe(0);
  },
);

test.each([
  ["me:hunter2", /answered 407 .*; check the user name and password in its URL/],
  [LOGIN, /answered 403 when asked for api.test:443/],
])("a proxy's refusal is reported without the password (%#)", async (login, message) => {
  const proxy = await startProxy("plain HTTP", 0);
  const transport = await connect({ server: "https://api.test", "proxy-url": proxy.as(login) });
  const error = await failure(transport.request(post()));
  expect(error).toMatchObject({ sent: false, message: expect.stringMatching(message) as string });
  for (const secret of [login, base64(decodeURIComponent(login))]) expect(inspect(error)).not.toContain(secret);
  await expect.poll(proxy.open).toBe(0);
});
