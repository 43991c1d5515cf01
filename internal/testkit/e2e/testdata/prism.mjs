// Imports each document into the hub, and calls every imported operation with generated params. Prism
// stands in for the service, and checks each request against the document. Prints a JSON line for each operation.
//
// Usage: node prism.mjs CLIENTS_FOLDER DOCUMENT..., with SKILLSHUB_URL and SKILLSHUB_TOKEN set.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [clients, ...documents] = process.argv.slice(2);
const require = createRequire(`${clients}/`);
const { createLogger } = require("@stoplight/prism-core");
const { getHttpOperationsFromSpec } = require("@stoplight/prism-http");
const { createServer } = require("@stoplight/prism-http-server");
const { sample } = require("@stoplight/json-schema-sampler");
const { JSONSchemaFaker: faker } = require("json-schema-faker");

async function hub(method, path, body) {
  const headers = { authorization: `Bearer ${process.env.SKILLSHUB_TOKEN}`, "content-type": "application/json" };
  const response = await fetch(process.env.SKILLSHUB_URL + path, { method, headers, body: JSON.stringify(body) });
  return response.json();
}

let log = [];
// Prism throws on some valid requests, and leaves them unanswered.
let onCrash = (error) => {
  throw error;
};
process.on("uncaughtException", (error) => onCrash(error));

async function startPrism(text) {
  // Prism takes no body at all in a Swagger document that leaves out "consumes".
  const operations = await getHttpOperationsFromSpec({ consumes: ["application/json"], ...JSON.parse(text) });
  // Only requests are judged, and a run of mocked 5xx replies would open the hub's circuit breaker.
  for (const operation of operations) operation.responses = [{ code: "204", contents: [], headers: [] }];
  const logger = createLogger("prism", { level: "debug" }, { write: (line) => log.push(JSON.parse(line).msg) });
  const config = { validateRequest: true, validateResponse: false, checkSecurity: false, errors: false, mock: { dynamic: false } };
  const server = createServer(operations, { cors: false, config, components: { logger } });
  return { server, url: await server.listen(0, "127.0.0.1") };
}

// Documents' own examples and defaults often break their schemas, so values come from the rules alone.
function forGenerators(key, value) {
  if ((key === "examples" && Array.isArray(value)) || key === "default") return undefined;
  // Both generators overlook multipleOf beside an exclusive bound.
  if (value?.multipleOf && typeof value.exclusiveMinimum === "number") {
    return { const: (Math.floor(value.exclusiveMinimum / value.multipleOf) + 1) * value.multipleOf };
  }
  return value;
}

// candidates yields params, and whether they fill in every optional one. The sampler is exact for most schemas. The
// faker knows patterns and multiples, and its random choices find a value that fits only one branch of a oneOf.
function* candidates(schema) {
  yield [sample(schema, { quiet: true, maxSampleDepth: 50 }, schema), true];
  let seed = 1;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  for (let attempt = 0; attempt < 24; attempt++) {
    const whole = attempt < 8;
    faker.option({ random, alwaysFakeOptionals: whole, optionalsProbability: whole ? 1 : 0.5, fillProperties: false, maxItems: 2 });
    faker.option({ failOnInvalidFormat: false, failOnInvalidTypes: false, refDepthMax: 2 });
    try {
      yield [faker.generate(structuredClone(schema)), whole];
    } catch {
      continue; // it gives up on some schemas
    }
  }
  yield [sample(schema, { quiet: true, skipNonRequired: true }, schema), false];
}

// call returns why Prism did not accept the request, or "".
async function call(skill, params) {
  log = [];
  const crash = new Promise((resolve) => (onCrash = (error) => resolve({ code: "Prism crashed", message: error.message })));
  const reply = await Promise.race([hub("POST", `/v1/skills/${skill}/invoke`, { params }), crash]);
  const violations = log.filter((line) => line.startsWith("Violation: request") && !line.includes("is deprecated"));
  if (violations.length === 0 && log.some((line) => line.includes("passed the validation rules"))) return "";
  if (reply.upstream_status === 422) violations.push(reply.message.replace(/^.*"validation":/, ""));
  return violations.join("; ") || `${reply.code}: ${reply.message} ${JSON.stringify(reply.errors ?? "")}`;
}

async function check(document, namespace) {
  const text = readFileSync(document, "utf8");
  const { server, url } = await startPrism(text);
  const sync = await hub("PUT", `/v1/namespaces/${namespace}/sources/example`, { type: "openapi", document: text, base_url: url });
  if (!sync.changes) throw new Error(`${document}: ${sync.detail}`);
  for (const { upstream, skill, action, version, reason } of sync.changes) {
    const verdict = { document, operation: upstream, trouble: `${action}: ${reason}` };
    if (action === "published") {
      const manifest = await hub("GET", `/v1/skills/${skill}/versions/${version}/manifest`);
      const schema = JSON.parse(JSON.stringify(manifest.skill.input_schema), forGenerators);
      for (const [params, whole] of candidates(schema)) {
        Object.assign(verdict, { params, whole, trouble: await call(skill, params) });
        if (verdict.trouble === "" || verdict.trouble.startsWith("Prism crashed")) break;
      }
    }
    console.log(JSON.stringify(verdict));
  }
  server.close();
}

try {
  for (const [index, document] of documents.entries()) await check(document, `prism${process.pid}-${index}`);
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
process.stdout.write("", () => process.exit());
