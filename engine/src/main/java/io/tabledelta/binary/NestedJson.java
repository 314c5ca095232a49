package io.tabledelta.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Values;
import io.tabledelta.value.WordSpeller;
import java.util.Objects;

/** Spells nested values as JSON: a list as an array, a struct or map as an object. */
public final class NestedJson {
  /** How deep types may be nested. */
  public static final int MAX_DEPTH = 100;

  private static final int MAX_BYTES = 64 << 20;
  private static final int BYTES_AT_ONCE = 32 << 10;
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final TextBuffer text = new TextBuffer();
  private final WordSpeller words = new WordSpeller();
  private final Cells into;

  /** How many of the last cells still have their bytes in the text, and an offset for a word. */
  private int pending;

  private int valueStart;
  private boolean needsComma;

  /** Adds values to these cells, which may be read only after {@link #flush}. */
  public NestedJson(Cells into) {
    this.into = into;
  }

  /** Opens an array or object. */
  public void open(char bracket) {
    separate();
    text.add(bracket);
    needsComma = false;
  }

  public void close(char bracket) {
    text.add(bracket);
    needsComma = true;
  }

  /** A member's name, as {@link #name} takes it. */
  public static byte[] spellName(String name) {
    return ("\"" + new String(escape(name), UTF_8) + "\":").getBytes(UTF_8);
  }

  private static byte[] escape(String text) {
    return JsonStringEncoder.getInstance().quoteAsUTF8(text);
  }

  public void name(byte[] spelled) {
    separate();
    text.add(spelled);
    needsComma = false;
  }

  /** Writes a map's key, whatever {@code value} writes, as a name. */
  public void key(Runnable value) {
    separate();
    needsComma = false;
    int start = text.size();
    value.run();
    if (text.at(start) != '"') {
      quote(escape(text.cut(start)));
    }
    text.add(':');
    needsComma = false;
  }

  public void nullValue() {
    separate();
    text.add(NULL);
  }

  public void value(Cells cells, int row) {
    Kind kind = cells.type().kind();
    separate();
    if (cells.isNull(row)) {
      text.add(NULL);
    } else if (kind == Kind.INTEGER) {
      text.addInteger(cells.word(row));
    } else if (cells.type().isWord()) {
      spellWord(cells, row, kind);
    } else {
      spell(cells, row, kind);
    }
  }

  private void spellWord(Cells cells, int row, Kind kind) {
    int length = words.add(cells, row);
    byte[] spelled = words.lend();
    if (isBare(kind, spelled[length - 1])) {
      text.add(spelled, length);
    } else {
      text.add('"');
      text.add(spelled, length);
      text.add('"');
    }
  }

  /** JSON has no number for NaN and the infinities, which end in a letter. */
  private static boolean isBare(Kind kind, int last) {
    return kind == Kind.BOOLEAN || (kind.isNumber() && last <= '9');
  }

  private void spell(Cells cells, int row, Kind kind) {
    if (kind == Kind.TEXT && needsNoEscape(cells.address(row), cells.length(row))) {
      text.add('"');
      text.add(cells.address(row), cells.length(row));
      text.add('"');
      return;
    }
    String value = Objects.requireNonNull(Values.text(cells, row));
    if (kind == Kind.JSON || (!value.isEmpty() && isBare(kind, value.charAt(value.length() - 1)))) {
      text.add(value);
    } else {
      quote(escape(value));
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

  private void quote(byte[] escaped) {
    text.add('"');
    text.add(escaped);
    text.add('"');
  }

  private void separate() {
    if (needsComma) {
      checkSize();
      text.add(',');
    }
    needsComma = true;
  }

  private void checkSize() {
    if (text.size() - valueStart > MAX_BYTES) {
      throw new TableDeltaException(
          "A nested value is over 64 MB as JSON. Leave its column out with --ignore.");
    }
  }

  /** Makes a cell of the value that was just written. */
  public void endValue() {
    checkSize();
    into.addView(
        valueStart, text.at(valueStart) == NULL[0] ? Cells.NULL : text.size() - valueStart);
    pending++;
    valueStart = text.size();
    needsComma = false;
    if (valueStart > BYTES_AT_ONCE) {
      flush();
    }
  }

  public void flush() {
    long address = into.space(text.size());
    text.moveTo(address);
    for (int row = into.size() - pending; row < into.size(); row++) {
      into.set(row, into.isNull(row) ? 0 : address + into.word(row), into.length(row));
    }
    pending = 0;
    valueStart = 0;
  }
}
