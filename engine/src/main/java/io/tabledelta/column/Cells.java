package io.tabledelta.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import java.util.Arrays;

/**
 * One column of a few rows, in the one form that all kernels work on: a word and a length for each
 * cell. The word is the value itself or, for a type held as bytes, the address of those bytes.
 *
 * <p>Cells are a thread's reusable workspace, not storage. Bytes added as a view stay their
 * owner's; bytes added as a copy live until {@link #clear}.
 */
public final class Cells implements AutoCloseable {
  /** The length of a NULL cell, whose word is 0. Any other word-sized cell has length 0. */
  public static final int NULL = -1;

  /** The most bytes that one cell may have. */
  public static final int MAX_LENGTH = 1 << 30;

  private static final int SHORT = 256;

  private final ColumnType type;
  private final boolean isWord;
  private final Region copies;
  private long[] words = new long[16];
  private int[] lengths = new int[16];
  private int size;
  private int tame;
  private boolean isOpaque;
  private boolean isExpired;

  public Cells(ColumnType type, Allocator allocator) {
    this.type = type;
    this.isWord = type.isWord();
    this.copies = Region.hot(allocator);
  }

  /** Cells that will only be hashed or compared, so that their text need not be checked. */
  public static Cells opaque(ColumnType type, Allocator allocator) {
    Cells cells = new Cells(type, allocator);
    cells.isOpaque = true;
    return cells;
  }

  /** These cells as they now are, for a caller who may keep them past {@link #expire}. */
  public Cells view(Allocator allocator) {
    Cells view = new Cells(type, allocator);
    view.words = Arrays.copyOf(words, size);
    view.lengths = Arrays.copyOf(lengths, size);
    view.size = size;
    view.tame = tame;
    return view;
  }

  /** Makes every later read of a cell throw, because the bytes are about to be reused. */
  public void expire() {
    words = new long[0];
    lengths = new int[0];
    isExpired = true;
  }

  /** The error for a read of rows that are no longer there. */
  public static IllegalStateException expired() {
    return new IllegalStateException(
        "These rows were valid only during the call that received them. Copy what you need there.");
  }

  public boolean isOpaque() {
    return isOpaque;
  }

  public ColumnType type() {
    return type;
  }

  public int size() {
    return size;
  }

  public boolean isNull(int row) {
    return length(row) == NULL;
  }

  public long word(int row) {
    return words[row];
  }

  public double doubleValue(int row) {
    return Double.longBitsToDouble(words[row]);
  }

  public long address(int row) {
    return words[row];
  }

  public int length(int row) {
    // Where the array's own check would stand, so that it costs nothing more.
    if (row >= lengths.length) {
      throw outOfRange(row);
    }
    return lengths[row];
  }

  private RuntimeException outOfRange(int row) {
    return isExpired ? expired() : new IndexOutOfBoundsException(row);
  }

  /** How many bytes all the cells refer to. */
  public long countBytes() {
    long count = 0;
    for (int row = 0; row < size; row++) {
      count += Math.max(lengths[row], 0);
    }
    return count;
  }

  public byte[] bytes(int row) {
    int length = length(row);
    return Memory.bytes(words[row], length);
  }

  public String string(int row) {
    return new String(bytes(row), UTF_8);
  }

  /** Whether two cells are held identically. NULL is identical to NULL. */
  public boolean identical(int row, Cells other, int otherRow) {
    return identical(
        isWord, words[row], lengths[row], other.words[otherRow], other.lengths[otherRow]);
  }

  private static boolean identical(
      boolean isWord, long word, int length, long otherWord, int otherLength) {
    return length == otherLength
        && (isWord ? word == otherWord : length <= 0 || Memory.equal(word, otherWord, length));
  }

  /** Lists the rows whose cells are not {@link #identical} to the other's, and returns how many. */
  public int findDifferent(Cells other, int[] rows) {
    long[] ours = words;
    long[] theirs = other.words;
    int[] ourLengths = lengths;
    int[] theirLengths = other.lengths;
    boolean isWord = this.isWord;
    int count = 0;
    for (int row = 0, size = this.size; row < size; row++) {
      if (!identical(isWord, ours[row], ourLengths[row], theirs[row], theirLengths[row])) {
        rows[count++] = row;
      }
    }
    return count;
  }

  /**
   * A reader's promise that its last {@code count} cells hold no NUL, and nothing that composing
   * accents would change.
   */
  public void markTame(int count) {
    tame += count;
  }

  /** Whether that was promised of every cell. */
  public boolean isTame() {
    return tame == size;
  }

  public void addNull() {
    addView(0, NULL);
  }

  public void addNulls(int count) {
    int first = extend(count);
    Arrays.fill(words, first, size, 0);
    Arrays.fill(lengths, first, size, NULL);
  }

  public void addWord(long word) {
    addView(word, 0);
  }

  public void addWords(long[] values, int count) {
    int first = extend(count);
    System.arraycopy(values, 0, words, first, count);
    Arrays.fill(lengths, first, size, 0);
  }

  public void addDouble(double value) {
    addWord(Double.doubleToLongBits(value));
  }

  /** Adds bytes without copying them. They must outlive this use of the cells. */
  public void addView(long address, int length) {
    int row = extend(1);
    words[row] = address;
    lengths[row] = length;
  }

  /** Adds a view of another's cell. */
  public void addView(Cells from, int row) {
    addView(from.words[row], from.lengths[row]);
  }

  public void addCopy(Cells from, int row) {
    if (isWord || from.isNull(row)) {
      addView(from, row);
    } else {
      Memory.copy(from.words[row], addSpace(from.lengths[row]), from.lengths[row]);
    }
  }

  /** Turns the short views from {@code first} on into copies, which lie together. */
  public void copyShortViews(int first) {
    for (int row = isWord ? size : first; row < size; row++) {
      if (lengths[row] > 0 && lengths[row] <= SHORT) {
        long copy = space(lengths[row]);
        Memory.copy(words[row], copy, lengths[row]);
        words[row] = copy;
      }
    }
  }

  public void addCopy(byte[] bytes, int offset, int length) {
    Memory.copy(bytes, offset, addSpace(length), length);
  }

  public void addString(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    addCopy(bytes, 0, bytes.length);
  }

  /** Gives a cell other text, of which no reader has promised anything. */
  public void replace(int row, String text) {
    addString(text);
    size--;
    set(row, words[size], lengths[size]);
    tame = 0;
  }

  /** Adds a cell of {@code length} bytes, and returns the address to write them to. */
  public long addSpace(int length) {
    long address = space(length);
    addView(address, length);
    return address;
  }

  /** Returns the address of bytes that live until {@link #clear}, to {@link #set} a cell to. */
  public long space(int length) {
    return copies.allocate(length);
  }

  public void set(int row, long word, int length) {
    words[row] = word;
    lengths[row] = length;
  }

  /**
   * Adds {@code count} cells for a kernel to fill through {@link #words} and {@link #lengths}, and
   * returns the position of the first.
   */
  public int extend(int count) {
    int first = size;
    size += count;
    if (size > words.length) {
      words = Arrays.copyOf(words, Math.max(size, words.length * 2));
      lengths = Arrays.copyOf(lengths, words.length);
    }
    return first;
  }

  /** The array behind the words, until the cells next grow. */
  public long[] words() {
    return words;
  }

  /** The array behind the lengths, until the cells next grow. */
  public int[] lengths() {
    return lengths;
  }

  /** Forgets the cells from {@code first} on, but keeps their bytes. */
  public void truncate(int first) {
    size = first;
    tame = 0;
  }

  public void clear() {
    size = 0;
    tame = 0;
    copies.reset();
  }

  @Override
  public void close() {
    copies.close();
  }
}
