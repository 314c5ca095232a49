package io.tabledelta.connectors.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.Lines;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextFile;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a new version of a file, with all that stands around its rows copied as it is. */
record Rewrite(TextFile file, Header header, Body body) {
  private static final int SAMPLE_BYTES = 1 << 16;

  TableWriter writer(Path target, Schema schema, Allocator allocator) {
    requireTrueEncoding();
    Syntax syntax = body.syntax();
    Style style =
        new Style(syntax, header.quotedColumns(schema.size()), lineEnd(), file.encoding());
    TextBuffer head = new TextBuffer();
    head.add(file.hasByteOrderMark() ? "\uFEFF" : "");
    long copied = file.start();
    if (body.options().header() && schema.size() > syntax.columns()) {
      List<String> names = new ArrayList<>(header.row().cells().subList(0, syntax.columns()));
      names.addAll(schema.names().subList(names.size(), schema.size()));
      copy(copied, header.row().start(), head);
      style.addRecord(names, allocator, head);
      copied = header.row().next();
    }
    copy(copied, body.start(), head);
    if (copied < body.start() && !Lines.isBreak(Memory.getByte(body.start() - 1))) {
      head.add(style.lineEnd());
    }
    TextBuffer foot = new TextBuffer();
    copy(Lines.skipBreak(body.end(), file.end()), file.end(), foot);
    return new CsvWriter(target, style, head, foot, allocator);
  }

  /** Any bytes are valid in a code page, so an option meant for the source would mix encodings. */
  private void requireTrueEncoding() {
    if (file.encoding().newEncoder().maxBytesPerChar() > 1) {
      return;
    }
    long start = file.start();
    while (start < file.end() && Memory.getByte(start) >= 0) {
      start++;
    }
    long end = body.lines().next(Math.min(start + SAMPLE_BYTES, file.end()), file.end());
    String sample = new String(Memory.bytes(start, Math.toIntExact(end - start)), UTF_8);
    if (Texts.ungarble(sample, file.encoding()) != null) {
      throw new TableDeltaException(
          "%s holds UTF-8, not %s. Name the source's encoding alone, with --new-encoding."
              .formatted(file.name(), file.encoding()));
    }
  }

  private String lineEnd() {
    long end = header.row().next();
    while (Lines.isBreak(Memory.getByte(end - 1))) {
      end--;
    }
    int length = (int) (Lines.skipBreak(end, file.end()) - end);
    return length == 0 ? "\n" : new String(Memory.bytes(end, length), UTF_8);
  }

  private static void copy(long from, long to, TextBuffer into) {
    into.add(from, Math.toIntExact(to - from));
  }
}
