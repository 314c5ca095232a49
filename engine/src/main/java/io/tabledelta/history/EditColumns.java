package io.tabledelta.history;

import io.tabledelta.bind.ColumnBinding;
import io.tabledelta.bind.ColumnMapping;
import io.tabledelta.bind.Converter;
import io.tabledelta.bind.Respeller;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Field;
import io.tabledelta.column.Field.Trait;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.PerColumn;
import io.tabledelta.plan.Role;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Edit.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which columns an edit finds, carries and must write, and how a cell gets into each. */
final class EditColumns {
  /**
   * The column that takes a Type 3 column's old value.
   *
   * @param pair the Type 3 column's position among the plan's pairs
   */
  record Companion(int pair, int column) {}

  private final LoadContext context;
  private final Dimension dimension;
  private final Schema schema;

  EditColumns(LoadContext context) {
    this.context = context;
    this.dimension = context.dimension();
    this.schema = dimension.schema();
  }

  /** The columns that find one row. */
  int[] rowId() {
    int[] own = schema.columnsWith(Trait.ROW_ID);
    return own.length > 0
        ? own
        : Schema.union(
            context.keys().columns(),
            dimension.columns(Dimension.HISTORY),
            dimension.columns(List.of(SystemColumn.SURROGATE)));
  }

  /** Whether a new version that is given these columns must take others from a stored row. */
  boolean needsCopy(Set<Integer> set) {
    // Only a copy keeps the stored spelling of a key that may have several, such as a time in text.
    boolean isPlain =
        context.plan().keys().stream()
            .map(pair -> schema.field(pair.oldColumn()).type().kind())
            .allMatch(kind -> kind == Kind.INTEGER || kind == Kind.TEXT || kind == Kind.CHAR);
    return !isPlain || carried(set).length > context.keys().columns().length;
  }

  /** The columns that a new version takes over from the last. */
  private int[] carried(Set<Integer> set) {
    Set<Integer> key = IntStream.of(context.keys().columns()).boxed().collect(Collectors.toSet());
    return IntStream.of(schema.visibleColumns())
        .filter(
            column -> !set.contains(column) && column != dimension.column(SystemColumn.SURROGATE))
        .filter(
            column ->
                key.contains(column)
                    || Stream.of(Trait.UNIQUE, Trait.GENERATED, Trait.IDENTITY)
                        .noneMatch(schema.field(column)::is))
        .toArray();
  }

  /** Whether new rows that are given these columns need a surrogate key from the load. */
  boolean needsSurrogate(Action action, Set<Integer> set) {
    return addsRows(action)
        && dimension.countsSurrogates()
        && !set.contains(dimension.column(SystemColumn.SURROGATE));
  }

  private static boolean addsRows(Action action) {
    return action == Action.INSERT || action == Action.COPY;
  }

  /** The columns of an edit's rows. */
  Schema schema(int[] match, Collection<Integer> set) {
    return schema.select(
        IntStream.concat(IntStream.of(match), set.stream().mapToInt(column -> column)).toArray());
  }

  /** Refuses an edit whose new rows would lack a value that the table demands. */
  Edit edit(
      Action action, int[] match, SequencedSet<Integer> set, long count, Iterable<Rows> rows) {
    int[] written = set.stream().mapToInt(column -> column).toArray();
    int[] carry = action == Action.COPY ? carried(set) : new int[0];
    int[] filled = Schema.union(written, carry);
    for (int column : addsRows(action) ? schema.visibleColumns() : new int[0]) {
      Field field = schema.field(column);
      if (field.is(Trait.NOT_NULL)
          && !field.isFilledByDatabase()
          && Arrays.binarySearch(filled, column) < 0) {
        throw new TableDeltaException(
            ("%s: the column \"%s\" is NOT NULL, and new rows would have no value for it. Feed it with"
                    + " --map or --stamp-insert, or give it a default.")
                .formatted(dimension.table(), field.name()));
      }
    }
    return new Edit(
        action,
        schema.select(match).fields(),
        schema.select(written).fields(),
        schema.select(carry).fields(),
        count,
        rows);
  }

  boolean isRequired(ColumnPair pair) {
    return schema.field(pair.oldColumn()).is(Trait.NOT_NULL);
  }

  List<Companion> companions() {
    List<ColumnPair> pairs = context.plan().pairs();
    List<Companion> companions = new ArrayList<>();
    for (PerColumn.Entry<String> entry : context.options().previous.entries()) {
      int column = LoadContext.resolve(entry.column(), "--type3", dimension, context.source());
      for (int pair = 0; pair < pairs.size(); pair++) {
        if (pairs.get(pair).oldColumn() == column && pairs.get(pair).role() == Role.TYPE3) {
          companions.add(new Companion(pair, dimension.require(entry.value(), "--type3")));
        }
      }
    }
    return companions;
  }

  /** For a text file, that is as its column spells such values. For one thread. */
  CellCopy fromSource(ColumnPair pair) {
    ColumnBinding column =
        ColumnBinding.of(pair, context.history().table(), context.source().input());
    Respeller respeller = column.newRespeller();
    if (respeller == null) {
      return Converter.isSpelled(column.newer().type(), column.older().type())
          ? Converter::addAsStored
          : CellCopy.VIEW;
    }
    return (from, row, into) -> {
      String text = respeller.respell(from, row);
      if (text == null) {
        Converter.addAsStored(from, row, into);
      } else {
        into.addString(text);
      }
    };
  }

  /** Adds a cell of a Type 3 column, as the destination holds it, to its companion's cells. */
  interface CompanionCopy {
    void add(Cells from, int row, Cells into, Supplier<String> key);
  }

  /** For one thread. */
  CompanionCopy toCompanion(Companion companion) {
    ColumnPair pair = context.plan().pairs().get(companion.pair());
    Converter converter =
        new Converter(
            context.history().table().operand(pair.oldColumn()),
            new ColumnMapping(
                pair.oldColumn(),
                schema.field(companion.column()),
                false,
                false,
                false,
                pair.masked()),
            context.settings().zone);
    return (from, row, into, key) -> {
      String fault = converter.add(from, row, into);
      if (fault != null) {
        throw new TableDeltaException(
            "%s, key %s: the previous value cannot move to the %s. Give it the type of \"%s\"."
                .formatted(
                    dimension.table(),
                    key.get(),
                    converter.describe(from, row, fault),
                    pair.name()));
      }
    };
  }
}
