// Runs the official MCP client, which knows only a URL and its client id, and plays its user's browser.
// It prints the tools that it listed, the result of one call, and what it asked the provider for.
import { createRequire } from "node:module";

const [clients, url, clientId, negotiation, account, tool, params] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport, UnauthorizedError } = createRequire(`${clients}/`)("@modelcontextprotocol/client");

// The browser stops short of this address, so nothing listens there.
const redirectUrl = "http://127.0.0.1/callback";
const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl] },
  clientInformation: () => ({ client_id: clientId }),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (state) => void (kept.discovery = state),
  redirectToAuthorization: (address) => void (kept.authorization = address),
};

// browse fills in the provider's two forms, and returns the query with which it sends the browser back.
async function browse(address) {
  const cookies = new Map();
  const forms = [{ prompt: "login", login: account, password: "any" }, { prompt: "consent" }];
  for (let body; !address.href.startsWith(redirectUrl); ) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(address, { method: body ? "POST" : "GET", body, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const next = response.headers.get("location");
    if (!next && !(response.ok && forms.length)) throw new Error(`${address}: ${response.status} ${await response.text()}`);
    [address, body] = next ? [new URL(next, address)] : [address, new URLSearchParams(forms.shift())];
  }
  return address.searchParams;
}

const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });

async function work() {
  const client = new Client({ name: "agent", version: "1" }, { versionNegotiation: { mode: negotiation } });
  try {
    await client.connect(newTransport());
    const { tools } = await client.listTools();
    return { tools: tools.map(({ name }) => name), result: await client.callTool({ name: tool, arguments: JSON.parse(params) }) };
  } finally {
    await client.close();
  }
}

const outcome = await work().catch(async (error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
  const callback = await browse(kept.authorization);
  await newTransport().finishAuth(callback);
  return work();
});
console.log(JSON.stringify({ ...outcome, asked: Object.fromEntries(kept.authorization.searchParams) }));
