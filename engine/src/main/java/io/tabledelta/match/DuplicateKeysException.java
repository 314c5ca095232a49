package io.tabledelta.match;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.value.Texts;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows of one side share a key. */
public final class DuplicateKeysException extends TableDeltaException {
  static final int EXAMPLES = 3;
  private static final long serialVersionUID = 1;

  private final String table;
  private final boolean isOld;
  private final long keys;
  private final List<String> examples;
  private final String remedy;

  DuplicateKeysException(
      String table, boolean isOld, long keys, List<String> examples, String remedy) {
    super(
        "%s has %s:\n%s%s"
            .formatted(
                table,
                Texts.count(keys, "duplicate key"),
                examples.stream().map(line -> "  " + line + "\n").collect(Collectors.joining()),
                remedy));
    this.table = table;
    this.isOld = isOld;
    this.keys = keys;
    this.examples = examples;
    this.remedy = remedy;
  }

  /** The error for two partitions together. As in one run, the old side's comes first. */
  public DuplicateKeysException plus(DuplicateKeysException other) {
    if (isOld != other.isOld) {
      return isOld ? this : other;
    }
    List<String> both =
        Stream.concat(examples.stream(), other.examples.stream()).limit(EXAMPLES).toList();
    return new DuplicateKeysException(table, isOld, keys + other.keys, both, remedy);
  }
}
