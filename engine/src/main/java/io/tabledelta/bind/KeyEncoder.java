package io.tabledelta.bind;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.index.Fingerprints;
import io.tabledelta.index.HashKey;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Turns each row's key into one string of bytes, equal just when the keys are. For one thread. */
public final class KeyEncoder {
  private final Rules rules;
  private final Fingerprints fingerprints;
  private final long hashMask;
  private final Cells encoded;
  private final long[] hashes = new long[Batch.MAX_ROWS];
  private final int[] lengths = new int[Batch.MAX_ROWS];

  /** Where each row's next part goes. */
  private final long[] next = new long[Batch.MAX_ROWS];

  private boolean isHashed;

  KeyEncoder(Rules rules, HashKey hashKey, long hashMask, Allocator allocator) {
    this.rules = rules;
    this.fingerprints = new Fingerprints(hashKey);
    this.hashMask = hashMask;
    this.encoded = new Cells(ColumnType.BINARY, allocator);
  }

  /** Encodes the keys of some rows of the old side, or of the new, given that side's columns. */
  public void encode(boolean isOld, IntFunction<Cells> column) {
    Cells[] parts = new Cells[rules.size()];
    Arrays.setAll(
        parts, part -> rules.common(part, isOld, column.apply(rules.columns(isOld)[part])));
    int rows = parts[0].size();
    Arrays.fill(lengths, 0, rows, 0);
    for (Cells part : parts) {
      addLengths(part, rows);
    }
    encoded.clear();
    for (int row = 0; row < rows; row++) {
      next[row] = encoded.addSpace(lengths[row]);
    }
    for (Cells part : parts) {
      append(part, rows);
    }
    isHashed = false;
  }

  private void addLengths(Cells part, int rows) {
    boolean isWord = part.type().isWord();
    for (int row = 0; row < rows; row++) {
      lengths[row] += width(isWord, part.length(row));
    }
  }

  private void append(Cells part, int rows) {
    boolean isWord = part.type().isWord();
    for (int row = 0; row < rows; row++) {
      int length = part.length(row);
      Memory.putInt(next[row], length);
      if (isWord) {
        Memory.putLong(next[row] + Integer.BYTES, part.word(row));
      } else if (length > 0) {
        Memory.copy(part.address(row), next[row] + Integer.BYTES, length);
      }
      next[row] += width(isWord, length);
    }
  }

  /** Takes the keys in {@code [from, to)}, which are encoded already, without copying them. */
  public void view(Cells keys, int from, int to) {
    encoded.clear();
    for (int row = from; row < to; row++) {
      encoded.addView(keys, row);
    }
    isHashed = false;
  }

  private void hashEncoded() {
    fingerprints.reset(encoded.size());
    fingerprints.add(encoded, 0);
    fingerprints.fold(hashes, hashMask);
    isHashed = true;
  }

  /** A part is its length as an int, and then its word or bytes. */
  private static int width(boolean isWord, int length) {
    return Integer.BYTES + (isWord ? Long.BYTES : Math.max(length, 0));
  }

  public long hash(int row) {
    if (!isHashed) {
      hashEncoded();
    }
    return hashes[row];
  }

  public Cells encoded() {
    return encoded;
  }
}
