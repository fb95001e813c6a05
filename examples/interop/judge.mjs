// Judges the samples on standard input; see schemas_test.go.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { toStrictJsonSchema } = require("openai/lib/transform");
const { transformJSONSchema } = require("@anthropic-ai/sdk/lib/transform-json-schema");
const Ajv = require("ajv/dist/2020");
// XGrammar ships a UMD bundle in a package that says it holds ES modules.
copyFileSync("node_modules/@mlc-ai/web-xgrammar/lib/index.js", "node_modules/xgrammar.cjs");
const { Grammar, Testings } = require("./node_modules/xgrammar.cjs");

// Anthropic's transform is stricter than its API about these keywords, which are set aside.
function comparable(schema) {
  const { pattern, default: fallback, ...node } = schema;
  if (node.enum) delete node.type;
  for (const key of ["properties", "$defs"]) {
    if (node[key]) node[key] = Object.fromEntries(Object.entries(node[key]).map(([name, s]) => [name, comparable(s)]));
  }
  if (node.items) node.items = comparable(node.items);
  if (node.anyOf) node.anyOf = node.anyOf.map(comparable);
  return node;
}

const counts = { strict: 0, anthropic: 0, calls: 0 };
for (const { name, strict, anthropic, valid = [], invalid = [] } of JSON.parse(readFileSync(0, "utf8"))) {
  try {
    assert.deepEqual(toStrictJsonSchema(structuredClone(strict)), strict);
    new Ajv({ strict: true, validateFormats: false }).compile(strict);
    const grammar = await Grammar.fromJSONSchema(JSON.stringify(strict));
    for (const call of [...valid, ...invalid]) {
      assert.equal(await Testings.isGrammarAcceptString(grammar, call), valid.includes(call), call);
      counts.calls++;
    }
    counts.strict++;
    if (anthropic) {
      assert.deepEqual(comparable(transformJSONSchema(comparable(anthropic))), comparable(anthropic));
      counts.anthropic++;
    }
  } catch (error) {
    console.error(`${name}: ${error.message ?? error}`);
    process.exitCode = 1;
  }
}
console.log(`${counts.strict} strict schemas, ${counts.anthropic} Anthropic forms and ${counts.calls} calls passed`);
