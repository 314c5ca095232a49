package io.tabledelta.connectors.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.Lines;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import java.util.stream.Stream;

/** The records between a file's header and its footer, and all that is needed to read them. */
record Body(
    String name,
    long start,
    long end,
    Syntax syntax,
    FieldReader fields,
    Lines lines,
    ReadOptions options) {

  Body withoutQuotes() {
    Syntax plain = syntax.withoutQuotes();
    return new Body(name, start, end, plain, new FieldReader(plain), lines, options);
  }

  /** Whether a record is a row, and not blank. One of the wrong shape is a fault. */
  boolean isRow(long start, long end, int fields) {
    if (isSkipped(start, end, fields)) {
      return false;
    }
    if (fields != syntax.fields() || fields != syntax.columns() || end - start > Cells.MAX_LENGTH) {
      requireShape(start, end, fields);
    }
    return true;
  }

  boolean isSkipped(long start, long end, int fields) {
    return (start == end || isFiller(Memory.getByte(start), syntax.delimiter()))
        && (syntax.columns() > 1 || (fields > 1 && options.comment() != null))
        && isBlank(start, end, syntax.delimiter());
  }

  /** Whether a row may have so many fields. */
  boolean allows(int fields) {
    return fields == syntax.fields() || (fields < syntax.fields() && options.shortRows());
  }

  private void requireShape(long start, long end, int fields) {
    if (end - start > Cells.MAX_LENGTH) {
      throw new Fault(start, "the row is longer than the limit of 1 GB. Check its quotes.");
    }
    if (!allows(fields)) {
      throw new Fault(
          start,
          "the row has "
              + fields
              + (fields == 1 ? " field" : " fields")
              + ", but the header has "
              + syntax.fields()
              + ". Correct the row, and quote any field that holds a separator; or use "
              + remedies(start, end, fields)
              + "--delimiter, --skip-rows or --skip-footer.");
    }
    if (!isBlank(this.fields.seek(syntax.columns(), start, end), end, syntax.delimiter())) {
      throw new Fault(
          start,
          "the row has a value after the header's last name. Name that column in the header.");
    }
  }

  /** The options that a ragged row's own text speaks for, each with a comma after it. */
  private String remedies(long start, long end, int fields) {
    String row = new String(Memory.bytes(start, (int) Math.min(end - start, 1 << 12)), ISO_8859_1);
    String comment =
        Stream.of("#", "//", "--", ";", "%").filter(row::startsWith).findFirst().orElse("");
    return (comment.isEmpty() ? "" : "--comment '" + comment + "' if it is a comment, ")
        + (row.contains("\\") && options.escape() == null
            ? "--escape '\\' if a backslash escapes, "
            : "")
        + (fields < syntax.fields() ? "--short-rows if rows leave out their last fields, " : "");
  }

  /** Whether there is nothing but separators and spaces. */
  static boolean isBlank(long start, long end, byte delimiter) {
    for (long at = start; at < end; at++) {
      if (!isFiller(Memory.getByte(at), delimiter)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isFiller(byte character, byte delimiter) {
    return character == delimiter || character == ' ' || character == '\t';
  }

  TableDeltaException explain(Fault fault) {
    return explain(name, lines, fault);
  }

  static TableDeltaException explain(String name, Lines lines, Fault fault) {
    return new TableDeltaException(
        name + ", line " + lines.numberAt(fault.position) + ": " + fault.getMessage());
  }
}
