package io.tabledelta.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Digits;
import io.tabledelta.value.Values;
import java.util.Arrays;
import java.util.Objects;

/** Spells a nested value as JSON: a list as an array, a struct or map as an object. */
public final class NestedJson {
  /** How deep types may be nested. */
  public static final int MAX_DEPTH = 100;

  private static final int MAX_BYTES = 64 << 20;
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private byte[] text = new byte[256];
  private int size;

  /** Opens an array or object. */
  public void open(char bracket) {
    separate();
    append(bracket);
  }

  public void close(char bracket) {
    append(bracket);
  }

  /** A member's name, as {@link #name} takes it. */
  public static byte[] escape(String name) {
    return JsonStringEncoder.getInstance().quoteAsUTF8(name);
  }

  public void name(byte[] escaped) {
    quote(escaped);
    append(':');
  }

  /** Writes a map's key, whatever {@code value} writes, as a name. */
  public void key(Runnable value) {
    separate();
    int start = size;
    value.run();
    if (text[start] != '"') {
      String key = new String(text, start, size - start, UTF_8);
      size = start;
      quote(escape(key));
    }
    append(':');
  }

  public void nullValue() {
    separate();
    append(NULL);
  }

  public void value(Cells cells, int row) {
    Kind kind = cells.type().kind();
    if (cells.isNull(row)) {
      nullValue();
    } else if (kind == Kind.INTEGER) {
      separate();
      int start = extend(Digits.ROOM);
      size = Digits.write(cells.word(row), text, start);
    } else if (kind == Kind.TEXT && needsNoEscape(cells.address(row), cells.length(row))) {
      open('"');
      int start = extend(cells.length(row));
      Memory.copyShort(cells.address(row), text, start, cells.length(row));
      close('"');
    } else {
      spelled(Objects.requireNonNull(Values.text(cells, row)), kind);
    }
  }

  private static boolean needsNoEscape(long address, int length) {
    for (long at = address; at < address + length; at++) {
      int unit = Memory.getByte(at) & 0xFF;
      if (unit < ' ' || unit == '"' || unit == '\\') {
        return false;
      }
    }
    return true;
  }

  private void spelled(String value, Kind kind) {
    if (kind == Kind.JSON
        || kind == Kind.BOOLEAN
        || (kind.isNumber() && Character.isDigit(value.charAt(value.length() - 1)))) {
      separate();
      append(value.getBytes(UTF_8));
    } else {
      quote(escape(value));
    }
  }

  private void quote(byte[] escaped) {
    open('"');
    append(escaped);
    close('"');
  }

  private void separate() {
    byte last = size == 0 ? (byte) ',' : text[size - 1];
    if (last != '[' && last != '{' && last != ':' && last != ',') {
      append(',');
    }
  }

  private void append(char mark) {
    int at = extend(1);
    text[at] = (byte) mark;
  }

  private void append(byte[] bytes) {
    int start = extend(bytes.length);
    System.arraycopy(bytes, 0, text, start, bytes.length);
  }

  /** Makes the text longer, and returns where it ended. */
  private int extend(int count) {
    if (count > text.length - size) {
      if (count > MAX_BYTES - size) {
        throw new TableDeltaException(
            "A nested value is over 64 MB as JSON. Leave its column out with --ignore.");
      }
      text = Arrays.copyOf(text, Math.min(2 * (size + count), MAX_BYTES));
    }
    size += count;
    return size - count;
  }

  /** Adds the finished value to {@code cells}, and starts afresh. */
  public void moveTo(Cells cells) {
    if (Arrays.equals(text, 0, size, NULL, 0, NULL.length)) {
      cells.addNull();
    } else {
      cells.addCopy(text, 0, size);
    }
    size = 0;
  }
}
