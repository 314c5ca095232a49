package io.tabledelta.connectors.csv;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextOutput;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import java.nio.file.Path;

/** Writes records between a head and a foot that are ready made. */
final class CsvWriter implements TableWriter {
  private final Style style;
  private final TextBuffer foot;
  private final TextOutput out;
  private final Allocator allocator;

  CsvWriter(Path file, Style style, TextBuffer head, TextBuffer foot, Allocator allocator) {
    this.allocator = allocator;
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
    try (RecordMaker maker = RecordMaker.of(style, rows.columns(), allocator)) {
      maker.add(0, rows.size(), text);
    }
    return () -> out.write(text);
  }

  @Override
  public Runnable prepare(Rows rows, Cells originals) {
    TextBuffer text = new TextBuffer();
    try (RecordMaker anew = RecordMaker.of(style, rows.columns(), allocator);
        RecordMaker copying = RecordMaker.extending(originals, style, rows.columns(), allocator)) {
      for (int from = 0, to; from < rows.size(); from = to) {
        to = endOfRun(originals, from);
        (originals.isNull(from) ? anew : copying).add(from, to, text);
      }
    }
    return () -> out.write(text);
  }

  private static int endOfRun(Cells originals, int from) {
    int to = from + 1;
    while (to < originals.size() && originals.isNull(to) == originals.isNull(from)) {
      to++;
    }
    return to;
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
