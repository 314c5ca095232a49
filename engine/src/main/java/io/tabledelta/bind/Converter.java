package io.tabledelta.bind;

import static java.util.Objects.requireNonNull;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Domain;
import io.tabledelta.column.Field.Trait;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Spelling;
import io.tabledelta.memory.Memory;
import io.tabledelta.scan.Operand;
import io.tabledelta.value.Doubt;
import io.tabledelta.value.Json;
import io.tabledelta.value.PlainValues;
import io.tabledelta.value.Reading;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextReader;
import io.tabledelta.value.Texts;
import io.tabledelta.value.Uuids;
import io.tabledelta.value.Values;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Brings the cells of one column into another's type. A cell that does not fit becomes NULL, and
 * the caller is told why, in words that follow the cell's text. For one thread.
 */
public final class Converter {
  private static final String ROUNDED_KEY = "would be rounded";

  private static final int UUID_BYTES = 16;

  private final Operand source;
  private final ColumnMapping mapping;
  private final Supplier<List<Doubt>> untold;
  private final ColumnType type;
  private final Domain domain;
  private final boolean refusesNull;
  private final ScalarWriter writer;
  private final @Nullable TextReader reader;
  private final @Nullable PlainValues plain;
  private final boolean worksInPlace;
  private final boolean holdsAll;
  private final boolean isWord;
  private final boolean isBounded;
  private final boolean mayBeEmpty;
  private final Scalar value = new Scalar();
  private final long[] run = new long[256];
  private long rounded;

  public Converter(Operand source, ColumnMapping mapping, ZoneId zone) {
    this(source, mapping, zone, List::of);
  }

  /**
   * One that, if it stops at a cell which reads two ways, also gives the table's other such doubts.
   */
  Converter(Operand source, ColumnMapping mapping, ZoneId zone, Supplier<List<Doubt>> untold) {
    this.untold = untold;
    this.source = source;
    this.mapping = mapping;
    this.type = mapping.target().type();
    this.domain = mapping.target().domain();
    ColumnType from = source.type();
    this.worksInPlace =
        from.equals(mapping.comparedAs(from)) || (from.kind().isText() && type.kind().isText());
    this.holdsAll = domain.holdsOrdinaryValues();
    this.isWord = type.isWord();
    this.isBounded = type.kind() == Kind.CHAR || (type.kind() == Kind.TEXT && type.size() > 0);
    this.mayBeEmpty =
        type.kind().isText() || (type.spelling() != null && type.spelling().mayBeEmpty());
    this.refusesNull = mapping.target().is(Trait.NOT_NULL);
    this.writer = new ScalarWriter(mapping.target(), zone);
    this.reader =
        type.kind().isScalar() && !source.type().kind().isScalar()
            ? new TextReader(source.text(), type.kind(), mapping.isNumber() || type.padsWithZeros())
            : null;
    this.plain =
        reader != null && isWord && reader.agreesWithPlain(zone) ? new PlainValues(type) : null;
  }

  /** Appends a view of a cell, or its spelling where the target holds text and the cell is none. */
  public static void addAsStored(Cells from, int row, Cells into) {
    if (isSpelled(from.type(), into.type()) && !from.isNull(row)) {
      into.addString(requireNonNull(Values.text(from, row)));
    } else {
      into.addView(from, row);
    }
  }

  /** Whether {@link #addAsStored} spells the cells of this type. */
  public static boolean isSpelled(ColumnType from, ColumnType into) {
    return into.kind().isText() && (from.kind().isScalar() || from.kind() == Kind.BINARY);
  }

  /** Whether cells can be read straight into their target, and then need only {@link #check}. */
  boolean worksInPlace() {
    return worksInPlace;
  }

  /** Hears of each cell that does not fit. */
  interface Faults {
    void note(Cells cells, int row, String fault);
  }

  /** {@linkplain #check Checks} the cells from {@code first} on. */
  void checkAll(Cells cells, int first, Faults faults) {
    // A text of few enough bytes has few enough characters. Unsigned, NULL is the longest of all.
    int safeLength = isBounded ? type.size() : Integer.MAX_VALUE;
    boolean onlyLengthTells = type.kind() != Kind.CHAR && domain.surelyHolds(cells);
    if (onlyLengthTells && !refusesNull && !isBounded) {
      return;
    }
    for (int row = first, end = cells.size(); row < end; row++) {
      if (!onlyLengthTells || Integer.compareUnsigned(cells.length(row), safeLength) > 0) {
        String fault = check(cells, row);
        if (fault != null) {
          faults.note(cells, row, fault);
        }
      }
    }
  }

  /** {@linkplain #add Adds} the first {@code count} cells. */
  void addAll(Cells from, int count, Cells into, Faults faults) {
    for (int row = 0; (row = addPlain(from, row, count, into)) < count; row++) {
      String fault = add(from, row, into);
      if (fault != null) {
        faults.note(from, row, fault);
      }
    }
  }

  /**
   * Appends text as scalars, to be compared with a typed column's. A cell that the type does not
   * hold exactly becomes one that is identical to none.
   */
  void addComparable(Cells from, Cells into) {
    int impossibleLength = isWord ? 1 : 0;
    for (int row = 0; (row = addPlain(from, row, from.size(), into)) < from.size(); row++) {
      if (from.isNull(row)) {
        into.addNull();
      } else if (requireNonNull(reader).read(from.address(row), from.length(row), value)
              != TextReader.Result.VALUE
          // Two instants may show one time on the clock.
          || (value.isZoned() && type.kind() != Kind.INSTANT)) {
        into.addView(0, impossibleLength);
      } else if (!addNearestFloat(into)
          && (writer.add(value, into) != null || writer.hasRounded())) {
        into.set(into.size() - 1, 0, impossibleLength);
      }
    }
  }

  /**
   * A float equals any text that reads back as it. At the ends of its range, the writer decides.
   */
  private boolean addNearestFloat(Cells into) {
    double near =
        type.kind() == Kind.FLOAT
            ? value.toFloat()
            : type.kind() == Kind.DOUBLE ? value.toDouble() : 0;
    boolean isOrdinary = near != 0 && Double.isFinite(near);
    if (isOrdinary) {
      into.addDouble(near);
    }
    return isOrdinary;
  }

  /** Adds cells for as long as they need only be parsed, and returns the row after them. */
  private int addPlain(Cells from, int first, int end, Cells into) {
    if (plain == null || !holdsAll) {
      return first;
    }
    int count = 0;
    for (int most = Math.min(end - first, run.length); count < most; count++) {
      run[count] = readPlain(plain, from, first + count);
      if (run[count] == PlainValues.OTHER) {
        break;
      }
    }
    into.addWords(run, count);
    return first + count;
  }

  private long readPlain(PlainValues plain, Cells from, int row) {
    return type.scale() >= 3 && TextReader.mayBeGrouped(from, row)
        ? PlainValues.OTHER
        : plain.read(from.address(row), from.length(row));
  }

  /** How many cells were rounded since this was last asked. */
  long takeRounded() {
    long count = rounded;
    rounded = 0;
    return count;
  }

  /** Fits a cell that already has the target's form. One that is refused is left as it is. */
  @Nullable String check(Cells cells, int row) {
    if (cells.isNull(row)) {
      return refusesNull ? "is not allowed" : null;
    }
    if (isWord) {
      long word = domain.round(cells.word(row));
      if (word != cells.word(row)) {
        if (mapping.isKey()) {
          return ROUNDED_KEY;
        }
        rounded++;
        cells.set(row, word, 0);
      }
    } else if (isBounded) {
      int length = cells.length(row);
      while (type.kind() == Kind.CHAR
          && length > 0
          && Memory.getByte(cells.address(row) + length - 1) == ' ') {
        cells.set(row, cells.address(row), --length);
      }
      if (type.size() > 0 && length > type.size() && characters(cells, row) > type.size()) {
        return "is too long";
      }
    }
    return ScalarWriter.refusal(domain, cells, row);
  }

  private static int characters(Cells cells, int row) {
    int count = 0;
    for (int i = 0; i < cells.length(row); i++) {
      count += (Memory.getByte(cells.address(row) + i) & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }

  /** Appends one cell, and returns null; or returns why it does not fit. */
  public @Nullable String add(Cells from, int row, Cells into) {
    long word = plain == null ? PlainValues.OTHER : readPlain(plain, from, row);
    if (word == PlainValues.OTHER) {
      return addAny(from, row, into);
    }
    into.addWord(word);
    String fault = holdsAll ? null : check(into, into.size() - 1);
    if (fault != null) {
      into.set(into.size() - 1, 0, Cells.NULL);
    }
    return fault;
  }

  private @Nullable String addAny(Cells from, int row, Cells into) {
    boolean isBlank = from.type().kind() == Kind.UNTYPED && from.length(row) == 0 && !mayBeEmpty;
    if (from.isNull(row) || isBlank) {
      into.addNull();
      return check(into, into.size() - 1);
    }
    if (type.kind().isScalar()) {
      return addScalar(from, row, into);
    }
    String fault = addBytes(from, row, into);
    if (fault != null) {
      into.addNull();
      return fault;
    }
    return check(into, into.size() - 1);
  }

  private @Nullable String addScalar(Cells from, int row, Cells into) {
    if (reader == null) {
      value.load(from, row);
    } else if (!parse(reader, from, row)) {
      into.addNull();
      return whyUnread(from, row);
    }
    String fault = writer.add(value, into);
    if (fault == null && writer.hasRounded()) {
      if (mapping.isKey()) {
        return ROUNDED_KEY;
      }
      rounded++;
    }
    return fault;
  }

  private boolean parse(TextReader with, Cells from, int row) {
    TextReader.Result result = with.read(from, row, mapping.trims(), value);
    if (result == TextReader.Result.AMBIGUOUS) {
      throw source
          .text()
          .ambiguous(from.string(row), requireNonNull(Reading.of(type.kind())), untold.get());
    }
    return result == TextReader.Result.VALUE;
  }

  private String whyUnread(Cells from, int row) {
    return type.kind().isNumber()
            && parse(new TextReader(source.text(), type.kind(), true), from, row)
        ? "may be a code, and would lose its leading zeros or its spelling (--type %s=number calls it a number)"
            .formatted(mapping.target().name())
        : writer.misfit();
  }

  private @Nullable String addBytes(Cells from, int row, Cells into) {
    Kind own = from.type().kind();
    if (own == Kind.BINARY && type.kind() == Kind.UUID && from.length(row) == UUID_BYTES) {
      into.addString(Uuids.asUuid(requireNonNull(Values.text(from, row))));
      return null;
    }
    if (own != type.kind() && type.kind() == Kind.UUID) {
      return addUuid(from, row, into);
    }
    if (own != type.kind() && type.kind() == Kind.BINARY) {
      return addHexadecimal(Uuids.asBytes(requireNonNull(Values.text(from, row))), into);
    }
    if (own != type.kind() && type.kind() == Kind.JSON) {
      return addJson(from, row, into);
    }
    Spelling spelling = type.spelling();
    if (type.kind() == Kind.OTHER && spelling != null && !spelling.equals(from.type().spelling())) {
      into.addString(spelling.toCell(requireNonNull(Values.text(from, row))));
      return null;
    }
    if (own != type.kind() && (own.isScalar() || own == Kind.BINARY)) {
      into.addString(requireNonNull(Values.text(from, row)));
    } else {
      into.addCopy(from, row);
    }
    return null;
  }

  private @Nullable String addJson(Cells from, int row, Cells into) {
    String text = requireNonNull(Values.text(from, row));
    Spelling own = from.type().spelling();
    text = own == null ? text : own.toJson(text);
    text = type.spelling() == null ? text : type.spelling().toCell(text);
    if (!Json.isValid(text)) {
      return "is not JSON";
    }
    into.addString(text);
    return null;
  }

  private static @Nullable String addUuid(Cells from, int row, Cells into) {
    long start = from.address(row);
    boolean isBraced =
        from.length(row) == Uuids.LENGTH + 2
            && Memory.getByte(start) == '{'
            && Memory.getByte(start + Uuids.LENGTH + 1) == '}';
    boolean isUuid = isBraced || from.length(row) == Uuids.LENGTH;
    long copy = into.space(Uuids.LENGTH);
    for (int i = 0; isUuid && i < Uuids.LENGTH; i++) {
      int character = Memory.getByte(start + i + (isBraced ? 1 : 0)) & 0xFF;
      isUuid =
          (i == 8 || i == 13 || i == 18 || i == 23)
              ? character == '-'
              : HexFormat.isHexDigit(character);
      Memory.putByte(copy + i, (byte) Character.toLowerCase(character));
    }
    if (!isUuid) {
      return "is not a UUID";
    }
    into.addView(copy, Uuids.LENGTH);
    return null;
  }

  private static @Nullable String addHexadecimal(String text, Cells into) {
    String fault = "is not bytes, spelled as 0x and pairs of hexadecimal digits";
    if (!text.startsWith("0x")) {
      return fault;
    }
    try {
      byte[] bytes = HexFormat.of().parseHex(text, 2, text.length());
      into.addCopy(bytes, 0, bytes.length);
      return null;
    } catch (IllegalArgumentException _) {
      return fault;
    }
  }

  /** The target, a cell and what is wrong with it, as part of a message. */
  public String describe(Cells cells, int row, String fault) {
    String text = Values.text(cells, row);
    String shown = text == null ? "NULL" : mapping.masked() ? "the value" : Texts.quote(text);

    String remedy = text == null || mapping.masked() ? "" : remedy(text, fault);
    return "column \"%s\" (%s): %s %s%s"
        .formatted(mapping.target().name(), type, shown, fault, remedy);
  }

  /** The option, if any, under which a text that could not be read would have a meaning. */
  private static String remedy(String text, String fault) {
    if (fault.startsWith("is not a") && Texts.isWordForNull(text)) {
      return " (if it means NULL, add --null '" + text + "')";
    }
    return fault.startsWith("is not a date") && text.matches("\\d{5}(\\.\\d+)?")
        ? " (if it is a spreadsheet's day number, add --date-format serial)"
        : "";
  }
}
