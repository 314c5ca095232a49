package io.tabledelta.connectors.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.connectors.json.Members.Member;
import io.tabledelta.memory.Memory;
import java.math.BigDecimal;
import java.util.Arrays;

/**
 * Valid lines, left where they lie in the file.
 *
 * @param offsets the address of an int for each line: its start, counted from {@code start}
 * @param end where the last line ends, perhaps after blank ones
 * @param regular whether each line has every column, in order
 */
record JsonBatch(
    Source source, Members members, long start, long offsets, int size, long end, boolean regular)
    implements Batch {

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    int last = -1;
    for (int i = 0; i < columns.length; i++) {
      last = Math.max(last, columns[i]);
      into[i].extend(to - from);
    }
    Line line = new Line(last);
    for (int row = from; row < to && last >= 0; row++) {
      line.scan(rows[row]);
      for (int i = 0; i < columns.length; i++) {
        line.decode(columns[i], into[i], into[i].size() - (to - row));
      }
    }
    for (Cells cells : into) {
      if (cells.type().kind() == Kind.UNTYPED) {
        source.options().applyNulls(cells, cells.size() - (to - from));
      }
    }
  }

  /**
   * Regular lines give the text from the first value through the last. Others give a copy of those
   * values, each followed by a NUL, which no JSON text holds.
   */
  @Override
  public void readRaw(int first, int last, Cells into) {
    boolean toLineEnd = regular && last == members.all().size() - 1;
    Line line = new Line(toLineEnd ? first : last);
    for (int row = 0; row < size; row++) {
      line.scan(row);
      if (regular) {
        long from = line.starts[first];
        long to = toLineEnd ? endOf(row, from) : line.ends[last];
        into.addView(from, (int) (to - from));
      } else {
        line.join(first, into);
      }
    }
  }

  @Override
  public long touch(int row) {
    long from = startOf(row);
    return Memory.touch(from, (row == size - 1 ? end : startOf(row + 1)) - from);
  }

  @Override
  public long touchPlace(int row) {
    return Memory.getInt(offsets + 4L * row);
  }

  private long startOf(int row) {
    return start + Memory.getInt(offsets + 4L * row);
  }

  /** Where the brace that closes a line's object is. */
  private long endOf(int row, long least) {
    long at = (row == size - 1 ? end : startOf(row + 1)) - 1;
    while (at > least && Memory.getByte(at) != '}') {
      at--;
    }
    return Math.max(at, least);
  }

  @Override
  public String locate(int row) {
    return "line " + source.line(startOf(row));
  }

  /** Where one line has the values of the columns up to a last one. */
  private final class Line {
    private final JsonScanner scanner = new JsonScanner(source);
    private final LineValues values;
    private final long[] starts;
    private final long[] ends;
    private final int[] tokens;

    Line(int last) {
      this.values = new LineValues(last + 1, source.end());
      this.starts = values.starts;
      this.ends = values.ends;
      this.tokens = values.tokens;
    }

    void scan(int row) {
      scanner.open(startOf(row));
      int found = values.takeRegular(scanner, members.leads());
      if (!regular) {
        Arrays.fill(tokens, found, tokens.length, Token.NULL);
      }
      for (int column = found; found < tokens.length; column++) {
        Member member = members.next(scanner, column, false);
        if (member == null) {
          return;
        }
        column = member.column;
        if (column < tokens.length) {
          starts[column] = scanner.valueStart;
          ends[column] = scanner.position;
          tokens[column] = scanner.token;
          found++;
        }
      }
    }

    private int length(int column) {
      return tokens[column] == Token.NULL ? 0 : (int) (ends[column] - starts[column]);
    }

    void join(int first, Cells into) {
      int length = 0;
      for (int column = first; column < tokens.length; column++) {
        length += length(column) + 1;
      }
      long to = into.addSpace(length);
      for (int column = first; column < tokens.length; column++) {
        Memory.copy(starts[column], to, length(column));
        to += length(column);
        Memory.putByte(to++, (byte) 0);
      }
    }

    void decode(int column, Cells into, int row) {
      long from = starts[column];
      int length = length(column);
      Kind kind = into.type().kind();
      switch (kind == Kind.JSON && length > 0 ? Token.NESTED : tokens[column]) {
        case Token.NULL -> into.set(row, 0, Cells.NULL);
        case Token.STRING -> into.set(row, from + 1, length - 2);
        case Token.ESCAPED_STRING -> Escapes.decode(from + 1, from + length - 1, into, row);
        case Token.EXPONENT -> spellOut(from, length, into, row);
        default -> {
          if (kind == Kind.INTEGER) {
            into.set(row, integer(from, length), 0);
          } else if (kind == Kind.BOOLEAN) {
            into.set(row, Memory.getByte(from) == 't' ? 1 : 0, 0);
          } else {
            into.set(row, from, length);
          }
        }
      }
    }
  }

  private static long integer(long from, int length) {
    boolean negative = Memory.getByte(from) == '-';
    long value = 0;
    for (int i = negative ? 1 : 0; i < length; i++) {
      value = value * 10 + Memory.getByte(from + i) - '0';
    }
    return negative ? -value : value;
  }

  private static void spellOut(long from, int length, Cells into, int row) {
    BigDecimal number = new BigDecimal(new String(Memory.bytes(from, length), UTF_8));
    byte[] digits = number.toPlainString().getBytes(UTF_8);
    into.set(row, into.space(digits.length), digits.length);
    Memory.copy(digits, 0, into.address(row), digits.length);
  }
}
