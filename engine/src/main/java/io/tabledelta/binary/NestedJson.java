package io.tabledelta.binary;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.value.Values;

/** Spells a nested value as JSON: a list as an array, a struct or map as an object. */
public final class NestedJson {
  /** How deep types may be nested. */
  public static final int MAX_DEPTH = 100;

  private static final int MAX_CHARACTERS = 64 << 20;

  private final StringBuilder text = new StringBuilder();

  /** Opens an array or object. */
  public void open(char bracket) {
    separate();
    text.append(bracket);
  }

  public void close(char bracket) {
    text.append(bracket);
  }

  public void name(String name) {
    quote(name);
    text.append(':');
  }

  /** Writes a map's key, whatever {@code value} writes, as a name. */
  public void key(Runnable value) {
    separate();
    int start = text.length();
    value.run();
    if (text.charAt(start) != '"') {
      String key = text.substring(start);
      text.setLength(start);
      quote(key);
    }
    text.append(':');
  }

  public void nullValue() {
    separate();
    text.append("null");
  }

  public void value(Cells cells, int row) {
    String value = Values.text(cells, row);
    Kind kind = cells.type().kind();
    if (value == null) {
      nullValue();
    } else if (kind == Kind.JSON
        || kind == Kind.BOOLEAN
        || (kind.isNumber() && Character.isDigit(value.charAt(value.length() - 1)))) {
      separate();
      text.append(value);
    } else {
      quote(value);
    }
  }

  private void quote(String value) {
    separate();
    JsonStringEncoder.getInstance().quoteAsString(value, text.append('"'));
    text.append('"');
  }

  private void separate() {
    if (text.length() > MAX_CHARACTERS) {
      throw new TableDeltaException(
          "A nested value is over 64 MB as JSON. Leave its column out with --ignore.");
    }
    if (!text.isEmpty() && "[{:,".indexOf(text.charAt(text.length() - 1)) < 0) {
      text.append(',');
    }
  }

  /** Adds the finished value to {@code cells}, and starts afresh. */
  public void moveTo(Cells cells) {
    String value = text.toString();
    if (value.equals("null")) {
      cells.addNull();
    } else {
      cells.addString(value);
    }
    text.setLength(0);
  }
}
