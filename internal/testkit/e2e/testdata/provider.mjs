// Serves oidc-provider on a loopback port, and prints its issuer. It then reads
// the hub's URL from stdin, prints "ready", and ends when stdin does.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { default: Provider } = await import(createRequire(`${process.argv[2]}/`).resolve("oidc-provider"));

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
console.log(issuer);
const [hub] = await once(createInterface({ input: process.stdin }).on("close", () => process.exit()), "line");

const provider = new Provider(issuer, {
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  clients: [
    { client_id: "console", client_secret: "console-secret", redirect_uris: [`${hub}/signin/callback`] },
    { client_id: "agent", application_type: "native", token_endpoint_auth_method: "none", redirect_uris: ["http://127.0.0.1/callback"] },
    { client_id: "ci", client_secret: "ci-secret", grant_types: ["client_credentials"], redirect_uris: [], response_types: [] },
  ],
  pkce: { required: () => true },
  claims: { email: ["email", "email_verified"], profile: ["groups"] },
  conformIdTokenClaims: false,
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, groups: [sub] }) }),
  features: {
    clientCredentials: { enabled: true },
    resourceIndicators: { getResourceServerInfo: (_, audience) => ({ scope: "", audience, accessTokenFormat: "jwt" }) },
  },
});
// Its sample pages name a font on another host, and have no icon.
provider.use(async (ctx, next) => {
  await next();
  if (ctx.path === "/favicon.ico") ctx.status = 204;
  if (typeof ctx.body === "string") ctx.body = ctx.body.replaceAll(/@import url\([^)]*\);/g, "");
});
server.on("request", provider.callback());
console.log("ready");
