// Reads one JSON request to a line, and answers each with a line: polyglot's verdict on the SQL as Snowflake would
// receive it, and its translation for DuckDB.
import { createInterface } from "node:readline";
import { transpile, validate } from "@polyglot-sql/sdk";

function answer({ received, prepared }) {
  const verdict = validate(received, "snowflake", { strictSyntax: true });
  if (!verdict.valid) return { refusal: verdict.errors.map((error) => error.message).join("; ") };
  const result = transpile(prepared, "snowflake", "duckdb");
  return result.success ? { statements: result.sql } : { refusal: result.error };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(JSON.parse(line))));
}
