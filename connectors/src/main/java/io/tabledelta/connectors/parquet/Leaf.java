package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.Conversion;
import io.tabledelta.binary.Decoding;
import io.tabledelta.binary.Utf8;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.connectors.parquet.Spec.Physical;

/**
 * How the values of one stored column are read.
 *
 * @param isFlat whether it is a whole column of the table, and no part of a nested one
 * @param storage equal for two leaves of one type if equal stored values are equal cells
 */
record Leaf(Node node, boolean isFlat, Decoding decoding, boolean isText, String storage) {
  Leaf(Node node, boolean isFlat, Decoding decoding) {
    this(
        node,
        isFlat,
        decoding,
        isText(node, decoding.type().kind()),
        ParquetTypes.storage(node, decoding));
  }

  /**
   * The leaf as a file's metadata has it read, for a {@code reason} that its type does not show.
   */
  Leaf readAs(Decoding other, String reason) {
    return new Leaf(node, isFlat, other, isText, storage.concat(reason));
  }

  /** Whether its cells are text that is made from bytes of one width, as a UUID's are. */
  boolean isSpelled() {
    return node.physical() == Physical.FIXED_BYTES
        && !decoding.type().isWord()
        && !decoding.conversion().equals(Conversion.NONE);
  }

  /** Turns the fetched values from {@code first} on into cells of the column's type. */
  void convert(Cells cells, int first) {
    if (isText && !cells.isOpaque()) {
      Utf8.checkFrom(cells, first);
    }
    decoding.conversion().apply(cells, first);
  }

  private static boolean isText(Node node, Kind kind) {
    return node.physical() == Physical.BYTE_ARRAY && kind != Kind.BINARY && kind != Kind.DECIMAL;
  }
}
