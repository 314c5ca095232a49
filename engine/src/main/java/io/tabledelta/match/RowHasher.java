package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.index.Fingerprints;
import io.tabledelta.index.HashKey;
import io.tabledelta.index.NumberKeys;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.Settings;
import io.tabledelta.scan.Input;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives each row of a batch its key's hash, and a fingerprint of its key and compared columns.
 * Where both sides lay their rows out alike, the fingerprint is of their raw bytes, and only the
 * key is decoded. For one thread and one side.
 */
public final class RowHasher implements AutoCloseable {
  /** Each raw range costs a search through the row; past this many, decoding it once is cheaper. */
  private static final int MAX_RAW_RANGES = 3;

  private record Range(int first, int last) {}

  private final int[] keyPairs;

  private final long keyHashMask;
  private final List<Range> rawRanges;
  private final Forms forms;
  private final UndecodedColumns undecoded;
  private final Cells raw;
  private final Fingerprints fingerprints;
  private final Hashes hashes;

  /** Both sides' hashers must have one {@code key}, with a slot for each pair of the plan. */
  public RowHasher(
      Input older,
      Input newer,
      boolean isOld,
      Plan plan,
      Settings settings,
      HashKey key,
      Allocator allocator) {
    this.keyHashMask = settings.keyHashMask;
    this.rawRanges = settings.exact ? List.of() : rawRanges(older, newer, plan, isOld);
    List<ColumnPair> decoded =
        settings.exact || !rawRanges.isEmpty() ? plan.keys() : plan.keysAndCompared();
    this.forms = new Forms(decoded, older, newer, isOld, allocator);
    this.keyPairs = IntStream.range(0, plan.keys().size()).toArray();
    this.undecoded = new UndecodedColumns(forms, key, allocator);
    this.raw = new Cells(ColumnType.BINARY, allocator);
    this.fingerprints = new Fingerprints(key);
    this.hashes = new Hashes(new long[Batch.MAX_ROWS], fingerprints.low(), fingerprints.high());
  }

  /** Whether a fingerprint needs no column decoded but the key's. */
  static boolean decodesOnlyKeys(Input older, Input newer, Plan plan) {
    return plan.compared().isEmpty() || !rawRanges(older, newer, plan, true).isEmpty();
  }

  private static List<Range> rawRanges(Input older, Input newer, Plan plan, boolean isOld) {
    List<ColumnPair> all = plan.keysAndCompared();
    return !plan.compared().isEmpty() && sharesLayout(older, newer, all)
        ? ranges(all, isOld)
        : List.of();
  }

  private static boolean sharesLayout(Input older, Input newer, List<ColumnPair> pairs) {
    Object layout = older.reader().rawLayout();
    return layout != null
        && layout.equals(newer.reader().rawLayout())
        && pairs.stream()
            .allMatch(
                pair ->
                    older
                        .schema()
                        .field(pair.oldColumn())
                        .type()
                        .equals(newer.schema().field(pair.newColumn()).type()));
  }

  /** The runs of columns that are neighbours on both sides; none if they are too many. */
  private static List<Range> ranges(List<ColumnPair> pairs, boolean isOld) {
    List<Range> ranges = new ArrayList<>();
    ColumnPair previous = null;
    for (ColumnPair pair :
        pairs.stream().sorted(Comparator.comparingInt(ColumnPair::oldColumn)).toList()) {
      int column = isOld ? pair.oldColumn() : pair.newColumn();
      boolean follows =
          previous != null
              && pair.oldColumn() == previous.oldColumn() + 1
              && pair.newColumn() == previous.newColumn() + 1;
      ranges.add(new Range(follows ? ranges.removeLast().first() : column, column));
      previous = pair;
    }
    return ranges.size() <= MAX_RAW_RANGES ? ranges : List.of();
  }

  /** Lets it hash stored bytes, for which its key needs a second slot for each pair. */
  RowHasher withSamples(Batch older, Batch newer, Plan plan) {
    undecoded.findStorages(older, newer, plan.keysAndCompared());
    return this;
  }

  /** Hashes the keys, and fingerprints the rows. */
  public Hashes hash(Batch batch) {
    int[] decoded = new int[forms.size()];
    int count = 0;
    for (int pair = 0; pair < decoded.length; pair++) {
      if (pair < keyPairs.length || !undecoded.read(batch, pair)) {
        decoded[count++] = pair;
      }
    }
    forms.read(Arrays.copyOf(decoded, count), batch::read);
    hashKeys(rawRanges.isEmpty());
    for (int pair = keyPairs.length; pair < decoded.length; pair++) {
      if (!undecoded.add(batch, pair, fingerprints)) {
        fingerprints.add(forms.get(pair), pair);
      }
    }
    if (!rawRanges.isEmpty()) {
      fingerprints.reset(batch.size());
    }
    for (int slot = 0; slot < rawRanges.size(); slot++) {
      raw.clear();
      batch.readRaw(rawRanges.get(slot).first(), rawRanges.get(slot).last(), raw);
      fingerprints.add(raw, slot);
    }
    fingerprints.finish();
    return hashes;
  }

  /** Hashes the keys alone. The fingerprints mean nothing. */
  Hashes hashKeys(Batch batch) {
    forms.read(keyPairs, batch::read);
    hashKeys(false);
    return hashes;
  }

  private void hashKeys(boolean startsFingerprints) {
    Cells first = forms.common(0);
    boolean allNumbers =
        keyPairs.length == 1
            && NumberKeys.startsWithNumber(first)
            && NumberKeys.hash(first, hashes.keys(), keyHashMask);
    if (!allNumbers || startsFingerprints) {
      fingerprints.reset(first.size());
      fingerprints.add(first, 0);
      for (int pair = 1; pair < keyPairs.length; pair++) {
        fingerprints.add(forms.common(pair), pair);
      }
    }
    if (!allNumbers) {
      fingerprints.fold(hashes.keys(), keyHashMask);
      if (keyPairs.length == 1) {
        NumberKeys.hash(first, hashes.keys(), keyHashMask);
      }
    }
  }

  @Override
  public void close() {
    forms.close();
    raw.close();
  }
}
