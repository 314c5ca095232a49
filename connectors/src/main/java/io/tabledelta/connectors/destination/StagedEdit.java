package io.tabledelta.connectors.destination;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Edit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** An edit's rows in memory, with a hash table of the cells that they match. */
final class StagedEdit implements AutoCloseable {
  static final int NONE = -1;

  final Edit.Action action;

  /** How many of the table's rows it has written or deleted. */
  final LongAdder affected = new LongAdder();

  private final int[] match;
  private final int[] set;
  private final int[] carry;
  private final Rows rows;
  private final Rows carried;
  private final long seed = ThreadLocalRandom.current().nextLong() | 1;

  /** Open addressing: one more than a row's position, or 0. */
  private final int[] slots;

  StagedEdit(Edit edit, Schema table, Allocator allocator) {
    this.action = edit.action();
    this.match = positions(edit.match(), table);
    this.set = positions(edit.set(), table);
    this.carry = positions(edit.carry(), table);
    this.rows =
        Rows.empty(
            table.select(IntStream.concat(IntStream.of(match), IntStream.of(set)).toArray()),
            allocator);
    for (Rows some : edit.rows()) {
      for (int column = 0; column < rows.columns().length; column++) {
        for (int row = 0; row < some.size(); row++) {
          rows.column(column).addCopy(some.column(column), row);
        }
      }
    }
    this.carried = Rows.empty(table.select(carry), allocator);
    Arrays.stream(carried.columns()).forEach(cells -> cells.extend(size()));
    this.slots = new int[action == Edit.Action.INSERT ? 0 : Integer.highestOneBit(size() + 1) * 4];
    int[] own = IntStream.range(0, match.length).toArray();
    for (int row = 0; slots.length > 0 && row < size(); row++) {
      slots[slot(rows, own, row)] = row + 1;
    }
  }

  private static int[] positions(List<Field> fields, Schema table) {
    return fields.stream().mapToInt(field -> table.indexOf(field.name())).toArray();
  }

  int size() {
    return rows.size();
  }

  boolean addsRows() {
    return action == Edit.Action.INSERT || action == Edit.Action.COPY;
  }

  /** Which of the edit's rows matches a row of the table, or {@link #NONE}. */
  int find(Rows table, int row) {
    return slots.length == 0 ? NONE : slots[slot(table, match, row)] - 1;
  }

  private int slot(Rows from, int[] columns, int row) {
    long hash = 0;
    for (int column : columns) {
      Cells cells = from.column(column);
      hash = mix(hash, cells.type().isWord() ? cells.word(row) : cells.length(row));
      for (int i = 0; i < cells.length(row); i += Long.BYTES) {
        hash =
            mix(
                hash,
                Memory.getPrefix(
                    cells.address(row) + i, Math.min(Long.BYTES, cells.length(row) - i)));
      }
    }
    int slot = (int) mix(hash, 0) & (slots.length - 1);
    while (slots[slot] != 0 && !matches(slots[slot] - 1, from, columns, row)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private long mix(long hash, long word) {
    return Long.rotateLeft((hash ^ word) * seed, Integer.SIZE);
  }

  private boolean matches(int own, Rows from, int[] columns, int row) {
    for (int i = 0; i < columns.length; i++) {
      if (!rows.column(i).identical(own, from.column(columns[i]), row)) {
        return false;
      }
    }
    return true;
  }

  /** Keeps what a copy takes over from the row that it matches. */
  synchronized void carry(int own, Rows table, int row) {
    for (int i = 0; i < carry.length; i++) {
      Cells kept = carried.column(i);
      kept.addCopy(table.column(carry[i]), row);
      kept.set(own, kept.word(kept.size() - 1), kept.length(kept.size() - 1));
    }
  }

  /** Points the cells of a row of the table at those that the edit writes. */
  void write(int own, Rows table, int row) {
    for (int i = 0; i < carry.length; i++) {
      table.column(carry[i]).set(row, carried.column(i).word(own), carried.column(i).length(own));
    }
    for (int i = 0; i < set.length; i++) {
      Cells value = rows.column(match.length + i);
      table.column(set[i]).set(row, value.word(own), value.length(own));
    }
  }

  @Override
  public void close() {
    rows.close();
    carried.close();
  }
}
