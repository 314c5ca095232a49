package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Undecoded;
import io.tabledelta.index.Fingerprints;
import io.tabledelta.index.HashKey;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.ColumnPair;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Fingerprints the columns that need not be decoded. For one thread.
 *
 * <p>Each entry of a small dictionary is hashed only once, as is the NULL of a column that has
 * little else, and a row gets the same fingerprint as from its cells. A column that both sides
 * store alike is hashed as it is stored, in a slot of its own. So where a batch stores it another
 * way, its rows only seem to differ.
 */
final class UndecodedColumns {
  private static final int[] ONLY = {0};

  /** A column is sparse if at most one in so many of its cells has a value. */
  private static final int SPARSE_IN = 3;

  private static final int NOT_SPARSE = -1;

  private final Forms forms;
  private final Fingerprints entries;

  /** For each pair, its rows' positions in the dictionary or, if it is sparse, its present rows. */
  private final int[][] codes;

  private final int[] presentCounts;
  private final @Nullable Batch[] dictionaries;
  private final long[][] terms;

  /** For each pair, the storage that both sides have; and its bytes, if it was last read so. */
  private final @Nullable String[] storages;

  private final Cells[] bytes;

  UndecodedColumns(Forms forms, HashKey key, Allocator allocator) {
    this.storages = new String[forms.size()];
    this.bytes = new Cells[forms.size()];
    Arrays.setAll(bytes, _ -> new Cells(ColumnType.BINARY, allocator));
    this.forms = forms;
    this.entries = new Fingerprints(key);
    this.codes = new int[forms.size()][0];
    this.presentCounts = new int[forms.size()];
    this.dictionaries = new Batch[forms.size()];
    this.terms = new long[forms.size()][0];
  }

  /** Finds the pairs that are stored alike, to judge by a batch of each side. */
  void findStorages(Batch older, Batch newer, List<ColumnPair> pairs) {
    for (int pair = 0; pair < storages.length; pair++) {
      Undecoded left = forms.isAlike(pair) ? older.undecoded(pairs.get(pair).oldColumn()) : null;
      String storage = left == null ? null : left.storage();
      Undecoded right = storage == null ? null : newer.undecoded(pairs.get(pair).newColumn());
      storages[pair] = right != null && Objects.equals(storage, right.storage()) ? storage : null;
    }
  }

  /** Reads a pair's column as it is stored, or returns false if it must be decoded. */
  boolean read(Batch batch, int pair) {
    Undecoded column = forms.isAlike(pair) ? batch.undecoded(forms.column(pair)) : null;
    String storage = storages[pair];
    bytes[pair].clear();
    presentCounts[pair] = NOT_SPARSE;
    if (storage == null) {
      return readCodes(column, pair) || (column != null && listPresent(column, batch.size(), pair));
    }
    if (column != null && storage.equals(column.storage())) {
      column.readBytes(Batch.EveryRow.ROWS, 0, batch.size(), bytes[pair]);
    }
    return bytes[pair].size() > 0;
  }

  private boolean readCodes(@Nullable Undecoded column, int pair) {
    if (column != null && codes[pair].length == 0) {
      codes[pair] = new int[Batch.MAX_ROWS];
    }
    Batch dictionary = column == null ? null : column.readCodes(codes[pair]);
    if (dictionary != null && !dictionary.equals(dictionaries[pair])) {
      hashEntries(pair, (_, into) -> dictionary.read(ONLY, into));
      terms[pair] = entries.terms();
    }
    dictionaries[pair] = dictionary;
    return dictionary != null;
  }

  private boolean listPresent(Undecoded column, int size, int pair) {
    presentCounts[pair] = column.listPresent(size / SPARSE_IN, codes[pair]);
    return presentCounts[pair] != NOT_SPARSE;
  }

  private void hashEntries(int pair, BiConsumer<int[], Cells[]> reader) {
    forms.read(new int[] {pair}, reader);
    entries.reset(forms.get(pair).size());
    entries.add(forms.get(pair), pair);
    entries.finish();
  }

  /** Adds a pair's column to the fingerprints, if the batch was last read as it is stored. */
  boolean add(Batch batch, int pair, Fingerprints rows) {
    if (presentCounts[pair] != NOT_SPARSE) {
      hashEntries(
          pair,
          (column, into) -> {
            batch.read(column, codes[pair], 0, presentCounts[pair], into);
            into[0].addNull();
          });
      rows.addSparse(codes[pair], entries);
      return true;
    }
    if (bytes[pair].size() > 0) {
      rows.add(bytes[pair], storages.length + pair);
      return true;
    }
    if (dictionaries[pair] != null) {
      rows.addCoded(codes[pair], terms[pair]);
    }
    return dictionaries[pair] != null;
  }
}
