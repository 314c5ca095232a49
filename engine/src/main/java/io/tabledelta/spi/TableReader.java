package io.tabledelta.spi;

import io.tabledelta.column.Schema;
import io.tabledelta.value.Notation;
import io.tabledelta.value.TextColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open table. */
public interface TableReader extends Headed, AutoCloseable {
  @Override
  Schema schema();

  /**
   * Divides the rows, in order, into splits that can be scanned at the same time. It is called
   * again, perhaps while a scan is going on, when a text column has to be profiled; that scan
   * closes each batch that it gets.
   *
   * @param columns the only columns that will be read from the batches
   */
  List<Split> splits(int[] columns);

  /** The rows above the header. */
  default List<Title> titles() {
    return List.of();
  }

  /** What else a workbook shows, if no sheet was named; null for any other table. */
  default @Nullable List<OtherSheet> otherSheets() {
    return null;
  }

  /** What profiles a text column, where that is not a scan of this reader's own rows; else null. */
  default TextColumn.@Nullable Profiler profiler(int column) {
    return null;
  }

  /** How the untyped columns spell their values. */
  default Notation notation() {
    return Notation.UNKNOWN;
  }

  /**
   * Two readers with equal tokens promise that equal bytes from {@code Batch.readRaw} are equal
   * cells, in columns of equal types. Null if the batches offer no raw bytes.
   */
  default @Nullable Object rawLayout() {
    return null;
  }

  /**
   * What compares the records from {@code Batch.addRecord} with those of a reader that has the same
   * raw layout. Null if the batches offer none.
   */
  default @Nullable RecordDecoder recordDecoder() {
    return null;
  }

  /**
   * For each split, the position of another reader's split that is stored as the very same batches,
   * with the same cells in these columns; or else -1. None is given twice. Empty if there can be
   * none. If there are any, scanning either reader must cost next to nothing until cells are read.
   */
  default int[] findSplitsIn(TableReader other, int[] columns, int[] otherColumns) {
    return new int[0];
  }

  /** Whom to ask about the table's values; null if their bytes say all. */
  default @Nullable Spellings spellings() {
    return null;
  }

  /** Whether a scan mostly waits for a server, so that the other side is best read meanwhile. */
  default boolean isRemote() {
    return false;
  }

  /** A guess at the number of rows, for progress; -1 if there is none. */
  default long estimatedRows() {
    return -1;
  }

  /** Fails if the table may have changed under the scan. Called before anything is committed. */
  default void verifyUnchanged() {}

  @Override
  default void close() {}
}
