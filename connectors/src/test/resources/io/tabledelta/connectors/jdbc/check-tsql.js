// Parses each NUL-separated statement on standard input as T-SQL, and prints those that fail.
const { antlr4tsSQL, SQLDialect } = require('antlr4ts-sql');

const grammar = new antlr4tsSQL(SQLDialect.TSQL);
for (const sql of require('fs').readFileSync(0, 'utf8').split('\0')) {
  const errors = [];
  const listener = { syntaxError: (_parser, _symbol, _line, _column, message) => errors.push(message) };
  grammar.getParseTree(grammar.getParser(grammar.getTokens(sql, [listener]), [listener]));
  if (errors.length > 0) {
    console.log(`${sql.replace(/\s+/g, ' ')} -- ${errors[0].slice(0, 100)}`);
  }
}
