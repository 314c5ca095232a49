package io.tabledelta.connectors.csv;

import io.tabledelta.connectors.format.Lines;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.error.TableDeltaException;

/** The records between a file's header and its footer, and all that is needed to read them. */
record Body(
    String name,
    long start,
    long end,
    Syntax syntax,
    FieldReader fields,
    Lines lines,
    ReadOptions options) {

  TableDeltaException explain(Fault fault) {
    return explain(name, lines, fault);
  }

  static TableDeltaException explain(String name, Lines lines, Fault fault) {
    return new TableDeltaException(
        name + ", line " + lines.numberAt(fault.position) + ": " + fault.getMessage());
  }
}
