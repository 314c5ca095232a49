package io.tabledelta.match;

import static java.util.Objects.requireNonNull;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.change.TableRows;
import io.tabledelta.column.Batch;
import io.tabledelta.column.BatchView;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Undecoded;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.spi.Run;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A side's rows, in which some columns give their {@linkplain Undecoded#storage stored bytes}. Rows
 * are copied and compared in this form, so that only the cells that differ are spelled.
 */
final class StoredForm extends TableRows {
  private final Side side;

  /** By column, what spells its bytes; null where it gives cells. */
  private final @Nullable Undecoded[] spellers;

  private StoredForm(Side side, @Nullable Undecoded[] spellers) {
    super(
        side.input,
        side.batches().stream().<Batch>map(batch -> new View(batch, spellers)).toList());
    this.side = side;
    this.spellers = spellers;
  }

  /** Gives both sides one, if some pair of columns is stored alike throughout. */
  static void choose(Side older, Side newer, List<ColumnPair> pairs, Run run) {
    @Nullable Undecoded[] oldSpellers = new Undecoded[older.input.schema().size()];
    @Nullable Undecoded[] newSpellers = new Undecoded[newer.input.schema().size()];
    boolean any = false;
    for (ColumnPair pair : pairs) {
      int left = pair.oldColumn();
      int right = pair.newColumn();
      if (isStoredAlike(older, newer, pair, run)
          && pairs.stream().filter(p -> p.oldColumn() == left || p.newColumn() == right).count()
              == 1) {
        oldSpellers[left] = older.batches().getFirst().undecoded(left);
        newSpellers[right] = newer.batches().getFirst().undecoded(right);
        any = true;
      }
    }
    if (any) {
      older.stored = new StoredForm(older, oldSpellers);
      newer.stored = new StoredForm(newer, newSpellers);
    }
  }

  private static boolean isStoredAlike(Side older, Side newer, ColumnPair pair, Run run) {
    ColumnType type = older.input.schema().field(pair.oldColumn()).type();
    // Asking for its storage may open a column, which is spared those that are never spelled.
    if (type.isWord() || type.kind().isText() || older.rows == 0 || newer.rows == 0) {
      return false;
    }
    String storage = storage(older, 0, pair.oldColumn());
    return storage != null
        && type.equals(newer.input.schema().field(pair.newColumn()).type())
        && isStoredAs(storage, newer, pair.newColumn(), run)
        && isStoredAs(storage, older, pair.oldColumn(), run);
  }

  private static boolean isStoredAs(String storage, Side side, int column, Run run) {
    AtomicBoolean all = new AtomicBoolean(!side.hasFilledRows());
    side.forEachPart(
        run,
        () ->
            part -> {
              if (all.get() && !storage.equals(storage(side, part, column))) {
                all.set(false);
              }
            });
    return all.get();
  }

  private static @Nullable String storage(Side side, int part, int column) {
    Undecoded stored = side.parts[part].batch.undecoded(column);
    return stored == null ? null : stored.storage();
  }

  @Override
  public void read(int[] columns, int[] ids, int count, int[] scratch, Cells[] into) {
    if (side.copies == null || !side.copies.read(columns, ids, count, into)) {
      super.read(columns, ids, count, scratch, into);
    }
  }

  boolean givesBytes(int column) {
    return spellers[column] != null;
  }

  /** Turns the last so many that were read of a column into cells. */
  void spell(int column, Cells cells, int count) {
    Undecoded speller = spellers[column];
    try {
      if (speller != null) {
        speller.spell(cells, cells.size() - count);
      }
    } catch (MalformedException e) {
      throw e.in(input.name(), input.schema().field(column).name());
    }
  }

  private record View(Batch batch, @Nullable Undecoded[] spellers) implements BatchView {
    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      BatchView.readMapped(
          batch,
          columns,
          rows,
          from,
          to,
          into,
          (column, cells) -> {
            if (spellers[column] == null) {
              return column;
            }
            requireNonNull(batch.undecoded(column)).readBytes(rows, from, to, cells);
            return FILLED;
          });
    }
  }
}
