package io.tabledelta.connectors.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Cells;
import io.tabledelta.value.Notation;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file, where the file itself cannot say.
 *
 * @param format the format's name, or null to go by the file's ending
 * @param delimiter the separator of fields, or null to tell it from the header
 * @param encoding of text with no byte-order mark
 * @param skipRows lines above the header
 * @param skipFooter rows below the data; null for none, and to be told of a totals row
 * @param headerRows rows of the header, of which the first names the columns; 0 if they are to be
 *     column1, column2, ...; null for one, and to be told of a row of units
 * @param nulls spellings of NULL besides the empty cell
 */
public record ReadOptions(
    @Nullable String format,
    @Nullable Character delimiter,
    Charset encoding,
    int skipRows,
    @Nullable Integer skipFooter,
    @Nullable Integer headerRows,
    List<String> nulls,
    @Nullable String dateFormat,
    @Nullable Character decimalMark) {

  public static final ReadOptions DEFAULTS =
      new ReadOptions(null, null, UTF_8, 0, null, null, List.of(), null, null);

  public ReadOptions {
    nulls = List.copyOf(nulls);
  }

  public ReadOptions withFormat(String format) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        nulls,
        dateFormat,
        decimalMark);
  }

  public ReadOptions withDelimiter(char delimiter) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        nulls,
        dateFormat,
        decimalMark);
  }

  public ReadOptions withEncoding(Charset encoding) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        nulls,
        dateFormat,
        decimalMark);
  }

  public ReadOptions withSkipRows(int skipRows) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        nulls,
        dateFormat,
        decimalMark);
  }

  public ReadOptions withSkipFooter(int skipFooter) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        nulls,
        dateFormat,
        decimalMark);
  }

  public ReadOptions withHeaderRows(int headerRows) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        nulls,
        dateFormat,
        decimalMark);
  }

  public ReadOptions withoutHeader() {
    return withHeaderRows(0);
  }

  /** Adds spellings of NULL. */
  public ReadOptions withNulls(String... more) {
    List<String> all = Stream.concat(nulls.stream(), Stream.of(more)).toList();
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        all,
        dateFormat,
        decimalMark);
  }

  public ReadOptions withDateFormat(String dateFormat) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        nulls,
        dateFormat,
        decimalMark);
  }

  public ReadOptions withDecimalMark(char decimalMark) {
    return new ReadOptions(
        format,
        delimiter,
        encoding,
        skipRows,
        skipFooter,
        headerRows,
        nulls,
        dateFormat,
        decimalMark);
  }

  public int footerRows() {
    return skipFooter == null ? 0 : skipFooter;
  }

  public int rowsOfHeader() {
    return headerRows == null ? 1 : headerRows;
  }

  /** Whether a row names the columns. */
  public boolean header() {
    return rowsOfHeader() > 0;
  }

  public Notation notation(boolean commaIsLikely) {
    return new Notation(dateFormat, decimalMark, commaIsLikely);
  }

  /** Makes NULL of each text cell, from {@code first} on, that is one of its spellings. */
  public void applyNulls(Cells cells, int first) {
    for (int i = 0; i < nulls.size(); i++) {
      byte[] bytes = nulls.get(i).getBytes(UTF_8);
      for (int row = first; row < cells.size(); row++) {
        if (cells.length(row) == bytes.length && Arrays.equals(cells.bytes(row), bytes)) {
          cells.set(row, 0, Cells.NULL);
        }
      }
    }
  }
}
