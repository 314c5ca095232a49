package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Undecoded;
import io.tabledelta.index.Fingerprints;
import io.tabledelta.index.HashKey;
import org.jspecify.annotations.Nullable;

/**
 * Fingerprints the columns that have small dictionaries, and hashes each entry only once. A row
 * gets the same fingerprint as from its cells. For one thread.
 */
final class CodedColumns {
  private static final int[] ONLY = {0};

  private final Forms forms;
  private final Fingerprints entries;
  private final int[][] codes;
  private final @Nullable Batch[] dictionaries;
  private final long[][] terms;

  CodedColumns(Forms forms, HashKey key) {
    this.forms = forms;
    this.entries = new Fingerprints(key);
    this.codes = new int[forms.size()][0];
    this.dictionaries = new Batch[forms.size()];
    this.terms = new long[forms.size()][0];
  }

  /** Reads a pair's column as codes, or returns false if it must be decoded. */
  boolean read(Batch batch, int pair) {
    Undecoded column = forms.isAlike(pair) ? batch.undecoded(forms.column(pair)) : null;
    if (column != null && codes[pair].length == 0) {
      codes[pair] = new int[Batch.MAX_ROWS];
    }
    Batch dictionary = column == null ? null : column.readCodes(codes[pair]);
    if (dictionary != null && !dictionary.equals(dictionaries[pair])) {
      forms.read(new int[] {pair}, (_, into) -> dictionary.read(ONLY, into));
      entries.reset(dictionary.size());
      entries.add(forms.get(pair), pair);
      entries.finish();
      terms[pair] = entries.terms();
    }
    dictionaries[pair] = dictionary;
    return dictionary != null;
  }

  /** Adds a pair's column to the fingerprints, if it was last read as codes. */
  boolean add(int pair, Fingerprints rows) {
    if (dictionaries[pair] != null) {
      rows.addCoded(codes[pair], terms[pair]);
    }
    return dictionaries[pair] != null;
  }
}
