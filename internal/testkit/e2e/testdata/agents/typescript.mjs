// The official TypeScript client. Usage: node typescript.mjs CLIENTS_FOLDER legacy|auto. See agents_test.go for the rest.
import { createRequire } from "node:module";

const [clients, mode] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport } = createRequire(`${clients}/`)("@modelcontextprotocol/client");

const client = new Client({ name: "e2e", version: "1.0.0" }, { versionNegotiation: { mode } });
const headers = { Authorization: `Bearer ${process.env.TOKEN}` };
await client.connect(new StreamableHTTPClientTransport(new URL(process.env.TOOLSET_URL), { requestInit: { headers } }));

const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(process.env.CALLS)) {
  results.push((await client.callTool(call)).content);
}
await client.close();
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), results }));
