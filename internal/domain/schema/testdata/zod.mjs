// Writes zod.jsonl: the schema of each of zod's string formats, with samples that zod accepts and refuses.
//
//   npm install zod@4.6.7 zod3@npm:zod@3.25.76 zod-to-json-schema@3.25.2 && node zod.mjs > zod.jsonl
import { z } from "zod";
import { z as z3 } from "zod3";
import { zodToJsonSchema } from "zod-to-json-schema";

const uuid = (version) => `123e4567-e89b-${version}2d3-a456-426614174000`;
const jwt = ['{"alg":"HS256","typ":"JWT"}', "{}", "signature"].map((part) => Buffer.from(part).toString("base64url")).join(".");

// Each row is an expression, in which s is a string schema, then the values to try. The first is valid.
const both = [
  ["s.email()", "a.b+c@x.com", "a..b@x.com", ".a@x.com", "o'neil@x.co"],
  ["s.url()", "https://example.com/a?b=汇", "example"],
  ["s.emoji()", "😀👍🏽", "a"],
  ["s.uuid()", uuid(4), "123"],
  ["s.nanoid()", "V1StGXR8_Z5jdHi6B-myT", "!"],
  ["s.cuid()", "cjld2cjxh0000qzrmn831i7rn", "x"],
  ["s.cuid2()", "tz4a98xxat96iws9zmbrgj3a", "!"],
  ["s.ulid()", "01ARZ3NDEKTSV4RRFFQ69G5FAV", "!"],
  ["s.base64()", "aGk="], // zod 3 gives only contentEncoding, which is an annotation
  ["s.base64url()", "aGk_", "+"],
  ["s.jwt()", jwt],
  ["s.date()", "2024-02-29", "2023-02-29"],
  ["s.time()", "09:30:00", "09:30", "09:30:00.5", "25:00:00"],
  ["s.datetime()", "2024-02-29T09:30:00.123Z", "2024-02-29"],
  ["s.datetime({offset: true})", "2024-02-29T09:30:00+08:00", "soon"],
  ["s.datetime({local: true})", "2024-02-29T09:30:00", "2024-02-29T09:30", "2024-02-29T09"],
  ["s.duration()", "P1Y2DT3.5S", "P2W", "P", "PT", "1D"],
  ["s.startsWith('a-_ 汇.')", "a-_ 汇.x", "a-_ 汇x"],
  ["s.endsWith('(1)')", "x(1)", "x1"],
  ["s.includes('@', {position: 2})", "ab@", "ab"],
  [String.raw`s.regex(/^(?=.*\d)(?=.*[A-Z])[\w-.]{4,}$/)`, "Ab-1", "ab-1"],
  [String.raw`z.record(s.regex(/^(?!_)\w+$/), z.number())`, { a: 1 }, { _a: 1 }],
  ["z.tuple([s, z.number().gt(0)])", ["a", 1], ["a", 0], [1, 1]],
  ["s.nullable()", null, "a", 1],
  ["z.enum(['a', 'b']).nullable()", null, "a", "c"],
  ["z.union([s, z.number()]).nullable()", null, 1, true],
];
const only3 = [
  ["s.ip()", "127.0.0.1", "::1", "127"],
  // With no version, the converter demands both patterns at once, which nothing fits.
  ["s.cidr({version: 'v4'})", "127.0.0.0/8", "127.0.0.0"],
  ["s.cidr({version: 'v6'})", "2001:db8::/32", "::1"],
];
const only4 = [
  ...["html5Email", "rfc5322Email", "unicodeEmail"].map((name) => [`z.email({pattern: z.regexes.${name}})`, "a@x.com", "a"]),
  ...[4, 6, 7].map((version) => [`z.uuidv${version}()`, uuid(version), uuid(1)]),
  ...Object.entries({ md5: 32, sha1: 40, sha256: 64, sha384: 96, sha512: 128 }).map(([name, n]) => [`z.hash('${name}')`, "a".repeat(n), "a"]),
  ["z.guid()", uuid(0), "123"],
  ["z.httpUrl()", "https://example.com", "example"],
  ["z.hostname()", "a.example.com", "-a.com"],
  ["z.xid()", "9m4e2mr0ui3e8a215n4g", "!"],
  ["z.ksuid()", "0ujtsYcgvSTl8PAuAdqWYSMnLOv", "!"],
  ["z.ipv4()", "127.0.0.1", "::1"],
  ["z.ipv6()", "::1", "127.0.0.1"],
  ["z.cidrv4()", "127.0.0.0/8", "127.0.0.0"],
  ["z.cidrv6()", "2001:db8::/32", "::1"],
  ["z.mac()", "00:1A:2B:3C:4D:5E", "00"],
  ["z.e164()", "+14155550100", "415"],
  ["z.hex()", "c0ffee", "tea"],
  ["z.creditCard()", "4242424242424242", "42"],
  ["z.iban()", "DE89370400440532013000", "DE"],
  ["z.currencyCode()", "EUR", "euro"],
  ["s.lowercase()", "abc", "Abc"],
  ["s.uppercase()", "ABC", "Abc"],
  ["z.templateLiteral([z.number(), 'px'])", "1.5px", "px"],
];

function write(source, z, rows, toSchema) {
  for (const [expression, ...values] of rows) {
    const type = z.object({ a: new Function("z", "s", `return ${expression}`)(z, z.string()) });
    const accepts = (a) => type.safeParse({ a }).success;
    if (!accepts(values[0])) throw new Error(`${source} ${expression} refuses its first sample`);
    const samples = { valid: values.filter(accepts), invalid: values.filter((a) => !accepts(a)) };
    console.log(JSON.stringify({ name: `${source} ${expression}`, schema: toSchema(type), ...samples }));
  }
}

const structures = both.slice(-4);
write("zod 3", z3, [...both, ...only3], zodToJsonSchema);
write("zod 3 as a pattern", z3, both.slice(0, 1), (type) => zodToJsonSchema(type, { emailStrategy: "pattern:zod" }));
write("zod 3 for OpenAPI", z3, structures.slice(1), (type) => zodToJsonSchema(type, { target: "openApi3" }));
write("zod 4", z, [...both, ...only4], z.toJSONSchema);
for (const target of ["draft-4", "draft-7"]) write(`zod 4 for ${target}`, z, structures, (type) => z.toJSONSchema(type, { target }));
write("zod 4 for OpenAPI", z, structures.slice(1), (type) => z.toJSONSchema(type, { target: "openapi-3.0" }));
