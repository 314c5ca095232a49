package io.tabledelta.binary;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The nearest type of a binary format that holds every value of one of ours. Where the two differ,
 * the file carries a note of ours, so that it reads back as it was.
 */
public enum Portable {
  ARROW(0, 76),
  PARQUET(3, 38);

  /** The metadata key of a column's note, or the start of it. */
  public static final String NOTE_KEY = "tabledelta.type";

  private final int coarsestScale;
  private final int maxDigits;

  Portable(int coarsestScale, int maxDigits) {
    this.coarsestScale = coarsestScale;
    this.maxDigits = maxDigits;
  }

  /** The type that values of {@code type} are stored as. */
  public ColumnType stored(ColumnType type) {
    int size = type.size();
    int scale = type.scale();
    int unit = Math.max(coarsestScale, (scale + 2) / 3 * 3);
    return switch (type.kind()) {
      case INTEGER -> ColumnType.integer(size == 0 || size > 32 ? 64 : Math.max(8, powerOf2(size)));
      case DECIMAL ->
          size > 0 && size <= maxDigits && scale >= 0 && scale <= size ? type : ColumnType.TEXT;
      case TIME -> ColumnType.time(unit);
      // Nanoseconds end in 2262, while the coarser ticks of SQL Server reach the year 9999.
      case TIMESTAMP, INSTANT ->
          unit == 9 && scale < 9 ? ColumnType.TEXT : new ColumnType(type.kind(), 0, unit);
      case TEXT, CHAR, UNTYPED, OTHER -> ColumnType.TEXT;
      case BINARY -> ColumnType.BINARY;
      case BOOLEAN, FLOAT, DOUBLE, DATE, UUID, JSON -> new ColumnType(type.kind(), 0, 0);
    };
  }

  private static int powerOf2(int atLeast) {
    return Integer.highestOneBit(atLeast * 2 - 1);
  }

  /** The note for a column of this type, if it needs one. */
  public @Nullable String note(ColumnType type) {
    return stored(type).equals(type) ? null : type.kind() + "," + type.size() + "," + type.scale();
  }

  /** Reads a column as its note says, unless the note does not suit what is stored. */
  public Decoding restore(Decoding stored, @Nullable String note) {
    ColumnType type = note == null ? null : parse(note);
    if (type == null || !stored(type).equals(stored.type())) {
      return stored;
    }
    if (!type.isWord() || type.kind() == Kind.INTEGER) {
      return new Decoding(type, stored.conversion());
    }
    Conversion.OfCell conversion =
        stored.type().isWord()
            ? (cells, row) -> coarsen(cells, row, stored.type().scale() - type.scale())
            : Portable::parseWord;
    return new Decoding(type, stored.conversion().then(Conversion.eachCell(conversion)));
  }

  private static @Nullable ColumnType parse(String note) {
    String[] parts = note.split(",", -1);
    try {
      ColumnType type =
          new ColumnType(
              Kind.valueOf(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
      return type.size() >= 0 && (type.kind() == Kind.DECIMAL || type.scale() >= 0) ? type : null;
    } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
      return null;
    }
  }

  private static void coarsen(Cells cells, int row, int digits) {
    long ticks = cells.word(row);
    if (digits > 0 && ticks != Long.MAX_VALUE && ticks != Long.MIN_VALUE) {
      MalformedException.require(
          ticks % Scalar.powerOfTen(digits) == 0,
          "a time is finer than the " + NOTE_KEY + " metadata says");
      cells.set(row, ticks / Scalar.powerOfTen(digits), 0);
    }
  }

  private static void parseWord(Cells cells, int row) {
    String text = cells.string(row);
    try {
      long word;
      if (cells.type().kind() == Kind.DECIMAL) {
        word = new BigDecimal(text).movePointRight(cells.type().scale()).longValueExact();
      } else if (text.endsWith("Infinity")) {
        word = text.startsWith("-") ? Long.MIN_VALUE : Long.MAX_VALUE;
      } else {
        Instant time = Instant.parse(text.replace(' ', 'T') + (text.endsWith("Z") ? "" : "Z"));
        word = Values.ticks(time.getEpochSecond(), time.getNano(), cells.type());
      }
      cells.set(row, word, 0);
    } catch (DateTimeException | ArithmeticException | NumberFormatException _) {
      throw new MalformedException("a value is not what the " + NOTE_KEY + " metadata says");
    }
  }

  /** Whether {@link #store} would only copy these cells. */
  public static boolean isStoredAsItIs(ColumnType own, ColumnType stored) {
    return stored.isWord()
        ? stored.kind() == Kind.DOUBLE
            || stored.kind() == Kind.DECIMAL
            || stored.equals(ColumnType.BIGINT)
        : !own.isWord();
  }

  /** Appends {@code cells} to {@code stored}, of their stored type, as words and views to write. */
  public static void store(Cells cells, Cells stored, String column) {
    ColumnType type = stored.type();
    boolean spelled = cells.type().isWord() && !type.isWord();
    boolean isCopied = isStoredAsItIs(cells.type(), type);
    int first = stored.extend(cells.size());
    System.arraycopy(cells.words(), 0, stored.words(), first, cells.size());
    System.arraycopy(cells.lengths(), 0, stored.lengths(), first, cells.size());
    int finerDigits = type.scale() - cells.type().scale();
    for (int row = 0; !isCopied && row < cells.size(); row++) {
      if (cells.isNull(row)) {
        continue;
      }
      if (spelled) {
        stored.replace(first + row, Objects.requireNonNull(Values.text(cells, row)));
      } else {
        try {
          stored.set(first + row, storedWord(cells.word(row), type, finerDigits), 0);
        } catch (ArithmeticException _) {
          throw beyondRange(cells, row, column);
        }
      }
    }
  }

  private static long storedWord(long word, ColumnType type, int finerDigits) {
    boolean infinite = word == Long.MAX_VALUE || word == Long.MIN_VALUE;
    return switch (type.kind()) {
      case INTEGER -> fit(word, type.size());
      case FLOAT -> Float.floatToRawIntBits((float) Double.longBitsToDouble(word));
      case DATE -> infinite ? Long.signum(word) * (long) Integer.MAX_VALUE : fit(word, 32);
      case TIME ->
          fit(Math.multiplyExact(word, Scalar.powerOfTen(finerDigits)), type.scale() > 3 ? 64 : 32);
      case TIMESTAMP, INSTANT ->
          infinite
              ? Long.signum(word) * Long.MAX_VALUE
              : Math.multiplyExact(word, Scalar.powerOfTen(finerDigits));
      default -> word;
    };
  }

  private static long fit(long word, int bits) {
    if (word << -bits >> -bits != word) {
      throw new ArithmeticException();
    }
    return word;
  }

  /** Writes a UUID or wide decimal, not NULL, as {@code width} bytes. */
  public static void storeFixed(
      Cells cells, int row, long to, int width, ByteOrder order, String column) {
    try {
      if (cells.type().kind() == Kind.UUID) {
        Decoding.storeUuid(cells, row, to);
      } else {
        Decimals.store(cells, row, to, width, order);
      }
    } catch (ArithmeticException | NumberFormatException _) {
      throw beyondRange(cells, row, column);
    }
  }

  private static TableDeltaException beyondRange(Cells cells, int row, String column) {
    String holds = "holds " + Values.text(cells, row);
    return new TableDeltaException(
            "Column \"%s\" %s, which Arrow and Parquet cannot store as %s. Write CSV instead."
                .formatted(column, holds, cells.type()))
        .quoting(holds, "holds a value");
  }
}
