package io.tabledelta.connectors.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.Headers;
import io.tabledelta.connectors.format.Lines;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.Rewritable;
import io.tabledelta.connectors.format.StrayRows;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextFile;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.spi.RecordDecoder;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.spi.Title;
import io.tabledelta.value.Notation;
import io.tabledelta.value.TextParser;
import io.tabledelta.value.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open CSV file: its header found, and its body cut into splits. */
final class CsvReader implements TableReader, Rewritable {
  private static final String SEPARATOR_LINE = "sep=";

  private final TextFile file;
  private final ReadOptions options;
  private final int splitBytes;
  private final Run run;
  private final Lines lines;
  private final long top;
  private final long bottom;
  private final List<Sample> samples = new ArrayList<>();
  private Header header;
  private @Nullable Body body;
  private @Nullable List<Split> splits;

  /** Opens a file whose delimiter is one of {@code candidates}, the likeliest first. */
  CsvReader(TextFile file, ReadOptions options, String candidates, int splitBytes, Run run) {
    this.file = file;
    this.options = options;
    this.splitBytes = splitBytes;
    this.run = run;
    this.lines = new Lines(file.start(), file.end());
    String announced = announcedDelimiter(file, lines);
    this.top = lines.skip(file.start(), options.skipRows() + (announced.isEmpty() ? 0 : 1));
    this.bottom = lines.withoutLast(top, options.footerRows());
    String given = options.delimiter();
    sample(given != null ? given : announced.isEmpty() ? candidates : announced);
    this.header = choose(List.of(), List.of());
  }

  /** The delimiter that a first line such as {@code sep=;} names for Excel; else nothing. */
  private static String announcedDelimiter(TextFile file, Lines lines) {
    long end = lines.next(file.start(), Math.min(file.end(), file.start() + 16));
    String line = new String(Memory.bytes(file.start(), (int) (end - file.start())), ISO_8859_1);
    String bare = line.replace("\"", "").replace("\r", "").replace("\n", "");
    boolean announces =
        bare.length() == SEPARATOR_LINE.length() + 1
            && bare.regionMatches(true, 0, SEPARATOR_LINE, 0, SEPARATOR_LINE.length());
    return announces ? bare.substring(SEPARATOR_LINE.length()) : "";
  }

  private void sample(String delimiters) {
    long nearTop = Math.min(bottom, top + (1 << 16));
    for (int i = 0; i < delimiters.length(); i++) {
      char delimiter = delimiters.charAt(i);
      if (delimiter > 0x7F || delimiter == '"' || (delimiter >= 0x0A && delimiter <= 0x0F)) {
        throw new TableDeltaException(
            "%s: %s cannot separate fields. Name the separator with --delimiter."
                .formatted(file.name(), Texts.quote(String.valueOf(delimiter))));
      }
      if (samples.isEmpty() || Words.find(Words.ONES * delimiter, top, nearTop) < nearTop) {
        byte quote = Quoting.quote(options, delimiter);
        samples.add(
            Sample.take(
                Syntax.loose((byte) delimiter, quote, false), top, bottom, run.allocator()));
      }
    }
  }

  private Header choose(List<String> key, List<String> otherSide) {
    Header best = null;
    for (Sample sample : samples) {
      if (!sample.rows().isEmpty()) {
        Header guess =
            options.header() ? Header.find(sample, key, otherSide) : new Header(sample, 0, false);
        best = best == null || Header.LIKELIHOOD.compare(guess, best) > 0 ? guess : best;
      }
    }
    if (best == null) {
      Fault fault = samples.getFirst().fault();
      throw fault != null
          ? Body.explain(file.name(), lines, fault)
          : new TableDeltaException(
              file.name()
                  + " is empty: it has no header. Export it again; a table with no rows still has its header.");
    }
    if (String.join("", best.row().cells()).indexOf(0) >= 0) {
      throw Body.explain(
          file.name(),
          lines,
          new Fault(
              best.row().start(),
              "the header holds NUL bytes. If this is text, name its encoding, as in --encoding UTF-16LE."));
    }
    boolean anySpace = best.row().cells().stream().skip(1).anyMatch(name -> name.startsWith(" "));
    return anySpace && best.row().spacedBefore() ? respaced(best) : best;
  }

  /** The header as it reads if a space follows every separator, should the rows bear that out. */
  private Header respaced(Header plain) {
    Syntax syntax = plain.sample().syntax();
    Sample sample =
        Sample.take(
            Syntax.loose(syntax.delimiter(), syntax.quote(), true), top, bottom, run.allocator());
    Header spaced = new Header(sample, plain.position(), plain.expected());
    return plain.position() < sample.rows().size() && spaced.isSpaced() ? spaced : plain;
  }

  @Override
  public void expect(List<String> key, List<String> otherSide) {
    header = choose(key, otherSide);
    body = null;
  }

  @Override
  public Schema schema() {
    int columns = header.syntax().columns();
    return file.limitToEncoding(
        Headers.schema(
            options.header()
                ? header.row().cells().subList(0, columns)
                : Collections.nCopies(columns, "")));
  }

  /** Splits remember their scan, so to scan again costs only the decoding. */
  @Override
  public synchronized List<Split> splits(int[] columns) {
    if (splits == null) {
      Body settled = body();
      String place = "line " + lines.numberAt(header.row().start());
      Headers.reportSkipped(
          file.name(), header.sample().cells(), header.position(), place, options, run);
      splits = cut(settled);
    }
    return splits;
  }

  /** Called once the header is settled, since it may have to look at the whole file. */
  private synchronized Body body() {
    if (body == null) {
      Body quoted = bodyUnderHeader();
      Body settled = Quoting.settle(quoted, file.end(), run.workers());
      body = settled.syntax().equals(quoted.syntax()) || !dropQuotes() ? quoted : settled;
    }
    return body;
  }

  /** Samples the file again with its quotes as plain text, unless its header has quoted names. */
  private boolean dropQuotes() {
    if (options.header() && !header.row().quoted().isEmpty()) {
      return false;
    }
    Syntax syntax = header.sample().syntax().withoutQuotes();
    Sample sample = Sample.take(syntax, top, bottom, run.allocator());
    int position =
        sample.rows().stream().map(Sample.Row::start).toList().indexOf(header.row().start());
    Header plain = new Header(sample, position, header.expected());
    if (position < 0 || !plain.syntax().equals(header.syntax().withoutQuotes())) {
      return false;
    }
    header = plain;
    run.warn(
        "Read the quotes in %s as plain text, since they do not enclose its fields."
            .formatted(file.name()));
    return true;
  }

  private Body bodyUnderHeader() {
    Syntax syntax = header.syntax();
    long start =
        options.header()
            ? lines.skip(header.row().next(), options.rowsOfHeader() - 1)
            : header.row().start();
    return new Body(
        file.name(),
        Math.min(start, bottom),
        bottom,
        syntax,
        new FieldReader(syntax),
        lines,
        options);
  }

  private List<Split> cut(Body body) {
    List<Split> all = new ArrayList<>();
    Region offsets = new Region(run.allocator());
    CsvSplit previous = null;
    for (long from = body.start(); from < body.end(); from += splitBytes) {
      previous =
          new CsvSplit(
              body,
              previous,
              from,
              Math.min(from + splitBytes, body.end()),
              run.batchRows(),
              offsets);
      all.add(previous);
    }
    return all;
  }

  @Override
  public List<String> doubts() {
    long start = body().start();
    Sample sample = header.sample();
    long lastLine = Lines.startOfLast(start, bottom);
    List<Sample.Row> last =
        Quoting.endsAField(body(), lastLine)
            ? List.of()
            : Sample.take(sample.syntax(), lastLine, bottom, run.allocator()).rows();
    List<StrayRows.Row> first =
        sample.rows().stream().filter(row -> row.start() >= start).map(this::stray).toList();
    List<String> doubts = new ArrayList<>(StrayRows.findAbove(titles(), first));
    if (!last.isEmpty()) {
      doubts.addAll(StrayRows.find(first, stray(last.getFirst()), options));
    }
    return doubts;
  }

  @Override
  public List<Title> titles() {
    long linesAbove =
        lines.numberAt(header.row().start()) - lines.numberAt(top) + options.skipRows();
    int columns = header.syntax().columns();
    return header.sample().rows().subList(0, header.position()).stream()
        .map(row -> StrayRows.title(stray(row), columns, linesAbove))
        .toList();
  }

  private StrayRows.Row stray(Sample.Row row) {
    return new StrayRows.Row(
        row.cells(), () -> file.name() + ", line " + lines.numberAt(row.start()));
  }

  @Override
  public TableWriter rewriter(Path target, Schema schema) {
    Body settled = body();
    if (settled.syntax().quote() == Syntax.NO_QUOTE && options.quote() == null) {
      // Without the rows that show it, the next version would be read the other way.
      throw new TableDeltaException(
          file.name()
              + " has quotes that do not enclose its fields. If they are plain text, say so with --old-quote none.");
    }
    return new Rewrite(file, header, settled).writer(target, schema, run.allocator());
  }

  @Override
  public boolean keepsRowBytes() {
    return true;
  }

  @Override
  public Notation notation() {
    Sample sample = header.sample();
    return options.notation(
        sample.syntax().delimiter() == ';'
            || sample.cells().stream()
                .flatMap(List::stream)
                .anyMatch(TextParser::showsDecimalComma));
  }

  @Override
  public @Nullable Object rawLayout() {
    Syntax syntax = body().syntax();
    // With a space after each separator, a field's bytes depend on whether it comes first.
    return syntax.spaceBefore() || options.shortRows()
        ? null
        : List.of(syntax.delimiter(), syntax.quote(), syntax.spaceAfter(), options.nulls());
  }

  @Override
  public @Nullable RecordDecoder recordDecoder() {
    return rawLayout() == null ? null : new CsvDecoder(body().fields(), body().syntax(), options);
  }

  @Override
  public long estimatedRows() {
    List<Sample.Row> rows = header.sample().rows();
    return (bottom - top) * rows.size() / (rows.getLast().next() - top);
  }

  @Override
  public void verifyUnchanged() {
    file.mapped().verifyUnchanged();
  }

  @Override
  public void close() {
    file.close();
  }
}
