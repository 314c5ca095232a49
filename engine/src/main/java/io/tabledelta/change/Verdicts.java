package io.tabledelta.change;

import io.tabledelta.column.Batch;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.rule.Verdict;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * The verdicts of the pairs that are not simply equal. For each new batch, it holds the positions
 * of such rows as ascending shorts, and then two bits for each of their compared columns.
 */
public final class Verdicts {
  /** The address of a row whose verdicts are all {@link Verdict#EQUAL}. */
  static final long ALL_EQUAL = 0;

  private static final Verdict[] VERDICTS = Verdict.values();

  private final int columns;
  private final int rowBytes;
  private final long[] addresses;
  private final int[] counts;

  public Verdicts(int newBatches, int comparedColumns) {
    this.columns = comparedColumns;
    this.rowBytes = rowBytes(comparedColumns);
    this.addresses = new long[newBatches];
    this.counts = new int[newBatches];
  }

  /** The same verdicts, where their batches have these positions among more. */
  Verdicts movedTo(int[] positions, int newBatches) {
    Verdicts moved = new Verdicts(newBatches, columns);
    for (int batch = 0; batch < positions.length; batch++) {
      moved.addresses[positions[batch]] = addresses[batch];
      moved.counts[positions[batch]] = counts[batch];
    }
    return moved;
  }

  /** How many bytes the verdicts of a row take. */
  public static int rowBytes(int comparedColumns) {
    return Math.ceilDiv(comparedColumns, 4);
  }

  /** Sets one of the verdicts of a row, whose bytes were zero at first. */
  public static void set(long row, int column, Verdict verdict) {
    long address = row + (column >>> 2);
    Memory.putByte(address, (byte) (Memory.getByte(address) | bits(column, verdict)));
  }

  private static byte bits(int column, Verdict verdict) {
    return (byte) (verdict.ordinal() << (column % 4 * 2));
  }

  private void allocate(int batch, int count, Region region) {
    counts[batch] = count;
    addresses[batch] = region.allocate((2L + rowBytes) * count);
  }

  private void setRow(int batch, int index, int row) {
    Memory.putByte(addresses[batch] + 2L * index, (byte) row);
    Memory.putByte(addresses[batch] + 2L * index + 1, (byte) (row >>> 8));
  }

  private long address(int batch, int index) {
    return addresses[batch] + 2L * counts[batch] + (long) rowBytes * index;
  }

  /** Sets the addresses of some new rows' verdicts. It is quick for ids that ascend. */
  void find(int[] newIds, int count, long[] into) {
    for (int i = 0, index = 0, previous = 0; i < count; i++) {
      into[i] = ALL_EQUAL;
      if (newIds[i] != TableRows.NONE) {
        int batch = TableRows.batchOf(newIds[i]);
        int row = TableRows.rowOf(newIds[i]);
        index = batch == TableRows.batchOf(previous) && newIds[i] >= previous ? index : 0;
        while (index < counts[batch] && row(batch, index) < row) {
          index++;
        }
        if (index < counts[batch] && row(batch, index) == row) {
          into[i] = address(batch, index);
        }
        previous = newIds[i];
      }
    }
  }

  Verdict get(long address, int column) {
    Objects.checkIndex(column, columns);
    return address == ALL_EQUAL
        ? Verdict.EQUAL
        : VERDICTS[Memory.getByte(address + (column >>> 2)) >>> (column % 4 * 2) & 3];
  }

  /** Hands over the id of every new row that is not simply equal. */
  void forEachRow(IntConsumer action) {
    for (int batch = 0; batch < counts.length; batch++) {
      for (int index = 0; index < counts[batch]; index++) {
        action.accept(TableRows.id(batch, row(batch, index)));
      }
    }
  }

  private int row(int batch, int index) {
    return (int) Memory.getPrefix(addresses[batch] + 2L * index, 2);
  }

  /** Takes the verdicts of one batch after another, in any order within each. For one thread. */
  public final class Writer {
    private final Region region;
    private final BitSet unequal = new BitSet(Batch.MAX_ROWS);
    private final byte[] bits = new byte[Batch.MAX_ROWS * rowBytes];

    public Writer(Allocator allocator) {
      this.region = new Region(allocator);
    }

    public void set(int row, int column, Verdict verdict) {
      bits[row * rowBytes + (column >>> 2)] |= bits(column, verdict);
      unequal.set(row);
    }

    /** Takes all of a row's verdicts from the bytes at an address. */
    public void setAll(int row, long verdicts) {
      int any = 0;
      for (int i = 0; i < rowBytes; i++) {
        byte four = Memory.getByte(verdicts + i);
        bits[row * rowBytes + i] = four;
        any |= four;
      }
      if (any != 0) {
        unequal.set(row);
      }
    }

    public void finish(int batch) {
      allocate(batch, unequal.cardinality(), region);
      long verdicts = address(batch, 0);
      for (int row = -1, index = 0; (row = unequal.nextSetBit(row + 1)) >= 0; index++) {
        setRow(batch, index, row);
        for (int i = row * rowBytes; i < (row + 1) * rowBytes; i++) {
          Memory.putByte(verdicts++, bits[i]);
          bits[i] = 0;
        }
      }
      unequal.clear();
    }
  }
}
