package io.tabledelta.bind;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Spelling;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.plan.CompareOptions;
import io.tabledelta.rule.Verdict;
import io.tabledelta.value.Composition;
import io.tabledelta.value.Json;
import io.tabledelta.value.JsonSums;
import io.tabledelta.value.Texts;
import io.tabledelta.value.Uuids;
import io.tabledelta.value.Values;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Compares columns as text or bytes. A typed column that meets text here is spelled out. */
final class TextRule implements ColumnRule {
  private final Kind kind;
  private final CompareOptions options;
  private final boolean isKey;
  private final boolean bothBinary;
  private final boolean fromTextFile;
  private final boolean isPadded;
  private final boolean isExact;
  private final @Nullable Spelling spelling;
  private final Cells oldForm;
  private final Cells newForm;

  TextRule(
      ColumnType older,
      ColumnType newer,
      Kind kind,
      CompareOptions options,
      boolean isKey,
      Allocator allocator) {
    this.kind = kind;
    this.options = options;
    this.isKey = isKey;
    this.bothBinary = older.kind() == Kind.BINARY && newer.kind() == Kind.BINARY;
    this.fromTextFile = fromTextFile(older, newer, options);
    this.isPadded = fromTextFile && (older.kind() == Kind.CHAR || newer.kind() == Kind.CHAR);
    this.spelling = options.strict() || options.declared() != null ? null : spelling(older, newer);
    this.isExact =
        older.kind() == newer.kind()
            && older.kind().isText()
            && !fromTextFile
            && spelling == null
            && !respells(older.kind())
            && !options.foldsText();
    this.oldForm = new Cells(ColumnType.TEXT, allocator);
    this.newForm = new Cells(ColumnType.TEXT, allocator);
  }

  /** A database's own text comes first, since its spelling also knows JSON. */
  private static @Nullable Spelling spelling(ColumnType older, ColumnType newer) {
    boolean isOlders =
        older.spelling() != null && (older.kind() == Kind.OTHER || newer.spelling() == null);
    return isOlders ? older.spelling() : newer.spelling();
  }

  static boolean fromTextFile(ColumnType older, ColumnType newer, CompareOptions options) {
    return !options.strict() && (older.kind() == Kind.UNTYPED || newer.kind() == Kind.UNTYPED);
  }

  /** Judges a pair of which one is NULL or empty, where a text file cannot tell the two apart. */
  static Verdict judgeAbsent(
      Cells older, Cells newer, int row, boolean lenient, CompareOptions options) {
    if (lenient && isEmpty(older, row, false) && isEmpty(newer, row, false)) {
      return Verdict.RESPELLED;
    }
    boolean blank = options.trim() && isEmpty(older, row, true) && isEmpty(newer, row, true);
    return blank && (lenient || !(older.isNull(row) || newer.isNull(row)))
        ? Verdict.TOLERATED
        : Verdict.CHANGED;
  }

  private static boolean isEmpty(Cells cells, int row, boolean trimmed) {
    return cells.isNull(row)
        || (cells.type().kind().isText()
            && (cells.length(row) == 0 || (trimmed && Texts.trim(cells.string(row)).isEmpty())));
  }

  @Override
  public Cells commonOld(Cells cells) {
    return common(cells, oldForm);
  }

  @Override
  public Cells commonNew(Cells cells) {
    return common(cells, newForm);
  }

  private Cells common(Cells cells, Cells form) {
    if (bothBinary) {
      return cells;
    }
    Kind own = cells.type().kind();
    boolean everyCell =
        own.isScalar()
            || own == Kind.BINARY
            || (isKey && (respells(own) || isForeign(cells) || options.foldsText()));
    boolean unpads = isPadded && own != Kind.CHAR;
    if (!everyCell
        && !unpads
        && !(isKey && fromTextFile && !cells.isTame() && anyMayCompose(cells))) {
      return cells;
    }
    form.clear();
    for (int row = 0; row < cells.size(); row++) {
      if (cells.isNull(row)
          || !(everyCell || (isKey && mayCompose(cells, row)))
          || isUsualUuid(cells, row)) {
        form.addView(cells, row);
      } else {
        form.addString(isKey ? fold(meaning(cells, row)) : text(cells, row));
      }
      while (unpads
          && form.length(row) > 0
          && Memory.getByte(form.address(row) + form.length(row) - 1) == ' ') {
        form.set(row, form.address(row), form.length(row) - 1);
      }
    }
    return form;
  }

  /** Whether a cell is a text that already is in the common form of UUIDs. */
  private boolean isUsualUuid(Cells cells, int row) {
    return kind == Kind.UUID
        && spelling == null
        && !cells.type().kind().isScalar()
        && cells.type().kind() != Kind.BINARY
        && Uuids.isUsual(cells.address(row), cells.length(row));
  }

  /** Whether the other column has a spelling of its own, which these cells need not follow. */
  private boolean isForeign(Cells cells) {
    return spelling != null && !spelling.equals(cells.type().spelling());
  }

  private static boolean anyMayCompose(Cells cells) {
    for (int row = 0; row < cells.size(); row++) {
      if (mayCompose(cells, row)) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayCompose(Cells cells, int row) {
    return !cells.isTame()
        && cells.length(row) > 0
        && Composition.mayChange(cells.address(row), cells.length(row));
  }

  /** Whether a value of the meeting kind has several spellings in a column of this kind. */
  private boolean respells(Kind own) {
    return kind == Kind.JSON || ((kind == Kind.UUID || kind == Kind.BINARY) && own != kind);
  }

  @Override
  public boolean isExact() {
    return isExact;
  }

  @Override
  public Verdict judge(Cells older, Cells newer, int row) {
    if (older.isNull(row) || newer.isNull(row) || bothBinary) {
      return judgeAbsent(older, newer, row, fromTextFile, options);
    }
    if (spelling != null
        && (isForeign(older)
            ? spelling.spells(text(older, row), text(newer, row))
            : spelling.spells(text(newer, row), text(older, row)))) {
      return Verdict.EQUAL;
    }
    boolean composes = fromTextFile && (mayCompose(older, row) || mayCompose(newer, row));
    boolean respelled = respells(older.type().kind()) || respells(newer.type().kind());
    if (!options.foldsText()
        && (respelled
            ? !composes && differAsJson(older, newer, row)
            : !composes || differComposed(older, newer, row))) {
      return Verdict.CHANGED;
    }
    String left = meaning(older, row);
    String right = meaning(newer, row);
    if (left.equals(right)) {
      return respelled ? Verdict.EQUAL : Verdict.RESPELLED;
    }
    return fold(left).equals(fold(right)) ? Verdict.TOLERATED : Verdict.CHANGED;
  }

  private boolean differComposed(Cells older, Cells newer, int row) {
    return spelling == null
        && older.type().kind().isText()
        && newer.type().kind().isText()
        && Composition.differ(older, newer, row);
  }

  private boolean differAsJson(Cells older, Cells newer, int row) {
    return kind == Kind.JSON
        && isPlainJson(older)
        && isPlainJson(newer)
        && JsonSums.differ(older, newer, row);
  }

  private boolean isPlainJson(Cells cells) {
    Kind own = cells.type().kind();
    return (own == Kind.JSON || own.isText()) && !isForeign(cells);
  }

  private static String text(Cells cells, int row) {
    return Objects.requireNonNull(Values.text(cells, row));
  }

  private String meaning(Cells cells, int row) {
    String text =
        fromTextFile && mayCompose(cells, row)
            ? Composition.apply(text(cells, row))
            : text(cells, row);
    if (spelling != null && isForeign(cells)) {
      text = spelling.toCell(text);
    }
    return switch (kind) {
      case JSON -> Json.canonical(text);
      case UUID -> Uuids.asUuid(text);
      case BINARY -> Uuids.asBytes(text);
      default -> text;
    };
  }

  private String fold(String text) {
    String folded = options.trim() ? Texts.trim(text) : text;
    int end = folded.length();
    while (options.padded() && end > 0 && folded.charAt(end - 1) == ' ') {
      end--;
    }
    folded = folded.substring(0, end);
    if (options.ignoreCase()) {
      return Texts.foldCase(folded);
    }
    return options.ignoreAsciiCase() ? foldAscii(folded) : folded;
  }

  private static String foldAscii(String text) {
    char[] folded = text.toCharArray();
    for (int i = 0; i < folded.length; i++) {
      if (folded[i] >= 'A' && folded[i] <= 'Z') {
        folded[i] = Character.toLowerCase(folded[i]);
      }
    }
    return new String(folded);
  }
}
