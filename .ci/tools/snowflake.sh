# The transpiler behind the Snowflake stand-in.
polyglot=0.12.1
export ASSAY_TEST_POLYGLOT=$cache/polyglot
grep -qs "\"version\": \"$polyglot\"" "$ASSAY_TEST_POLYGLOT/node_modules/@polyglot-sql/sdk/package.json" ||
	npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$ASSAY_TEST_POLYGLOT" "@polyglot-sql/sdk@$polyglot"
