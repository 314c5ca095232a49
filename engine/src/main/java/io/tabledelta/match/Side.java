package io.tabledelta.match;

import io.tabledelta.change.Selection;
import io.tabledelta.change.TableRows;
import io.tabledelta.column.Cells;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.RecordDecoder;
import io.tabledelta.spi.Run;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One side's rows, with what matching has found out about each. */
final class Side extends TableRows {
  final Part[] parts;

  /** Where its rows are best read, if not from the table. They are {@link #asStored}. */
  @Nullable RowCopies copies;

  /** Null where every column is copied and compared as its cells. */
  @Nullable StoredForm stored;

  /** New side: by the position of a part, the donors of its {@link FilledBatch}. */
  private final Map<Integer, Map<Integer, Map<Integer, Integer>>> donors =
      new ConcurrentHashMap<>();

  Side(Input input, List<Part> parts) {
    super(input, parts.stream().map(part -> part.batch).toList());
    this.parts = parts.toArray(Part[]::new);
  }

  /** The form in which its rows are copied and compared. */
  TableRows asStored() {
    return stored != null ? stored : this;
  }

  /** Gives each part's position to one of several threads. */
  void forEachPart(Run run, Supplier<IntConsumer> worker) {
    run.workers().forEachInRanges(parts.length, worker);
  }

  /** Notes the rows whose cells a row takes, by column. It has them after {@link #fillRows}. */
  void setDonors(int id, Map<Integer, Integer> byColumn) {
    donors.computeIfAbsent(batchOf(id), _ -> new ConcurrentHashMap<>()).put(rowOf(id), byColumn);
  }

  void fillRows() {
    donors.forEach((part, rows) -> replace(part, new FilledBatch(parts[part].batch, rows, parts)));
  }

  boolean hasFilledRows() {
    return !donors.isEmpty();
  }

  /** The least of the numbers behind the hashes that its parts keep. */
  long least() {
    return Arrays.stream(parts).mapToLong(part -> part.least).min().orElse(Long.MAX_VALUE);
  }

  long greatest() {
    return Arrays.stream(parts).mapToLong(part -> part.greatest).max().orElse(Long.MIN_VALUE);
  }

  int link(int id) {
    return parts[batchOf(id)].links.get(rowOf(id));
  }

  void setLink(int id, int link) {
    parts[batchOf(id)].links.set(rowOf(id), link);
  }

  int partner(int id) {
    return parts[batchOf(id)].partner(rowOf(id));
  }

  void setPartner(int id, int partner, int link) {
    parts[batchOf(id)].setPartner(rowOf(id), partner);
    setLink(id, link);
  }

  /**
   * New side: selects the next rows of a part that have one of these links, and their partners.
   * Returns the row after them.
   */
  int select(int position, int first, int links, int most, Selection older, Selection newer) {
    Part part = parts[position];
    older.clear();
    newer.clear();
    int row = part.links.next(first, links);
    for (; row < part.size && newer.size < most; row = part.links.next(row + 1, links)) {
      older.add(part.partner(row));
      newer.add(id(position, row));
    }
    return row;
  }

  /** Selects the rows of a part that have one of these links. */
  void select(int position, int links, Selection into) {
    Part part = parts[position];
    into.clear();
    if (links == Link.ANY) {
      into.addRange(id(position, 0), part.size);
    } else {
      for (int row = -1; (row = part.links.next(row + 1, links)) < part.size; ) {
        into.add(id(position, row));
      }
    }
  }

  /** Old side: marks the partners of a new part's rows that may differ. */
  void markDoubtful(Part newPart) {
    for (int row = -1; (row = newPart.links.next(row + 1, Link.PAIRED)) < newPart.size; ) {
      setLink(newPart.partner(row), Link.PAIRED | Link.DOUBTFUL);
    }
  }

  @Override
  protected @Nullable RecordDecoder recordDecoder() {
    return copies == null && !hasFilledRows() ? input.reader().recordDecoder() : null;
  }

  @Override
  public void read(int[] columns, int[] ids, int count, int[] scratch, Cells[] into) {
    if (copies == null || !copies.read(columns, ids, count, into)) {
      super.read(columns, ids, count, scratch, into);
    } else if (stored != null) {
      for (int i = 0; i < columns.length; i++) {
        stored.spell(columns[i], into[i], count);
      }
    }
  }
}
