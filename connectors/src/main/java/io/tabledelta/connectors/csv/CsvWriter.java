package io.tabledelta.connectors.csv;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextOutput;
import io.tabledelta.error.TableDeltaException;
import java.nio.file.Path;

/** Writes records between a head and a foot that are ready made. */
final class CsvWriter implements TableWriter {
  private final Style style;
  private final TextBuffer foot;
  private final TextOutput out;

  CsvWriter(Path file, Style style, TextBuffer head, TextBuffer foot) {
    this.style = style;
    this.foot = foot;
    this.out = new TextOutput(file, style.encoding());
    try {
      out.write(head);
    } catch (TableDeltaException e) {
      try (out) {
        throw e;
      }
    }
  }

  @Override
  public Runnable prepare(Rows rows) {
    TextBuffer text = new TextBuffer();
    for (int row = 0; row < rows.size(); row++) {
      style.addRecord(rows.columns(), row, text);
    }
    return () -> out.write(text);
  }

  @Override
  public Runnable prepare(Rows rows, Cells originals) {
    TextBuffer text = new TextBuffer();
    for (int row = 0; row < rows.size(); row++) {
      if (originals.isNull(row)) {
        style.addRecord(rows.columns(), row, text);
      } else {
        text.add(originals.address(row), originals.length(row));
        style.addRest(rows.columns(), row, style.syntax().columns(), text);
      }
    }
    return () -> out.write(text);
  }

  @Override
  public void finish() {
    out.write(foot);
    close();
  }

  @Override
  public void close() {
    out.close();
  }
}
