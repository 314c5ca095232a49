package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.Decoding;
import io.tabledelta.column.Kind;
import io.tabledelta.connectors.parquet.Spec.Physical;

/**
 * How the values of one stored column are read.
 *
 * @param isFlat whether it is a whole column of the table, and no part of a nested one
 * @param storage equal for two leaves of one type if equal stored values are equal cells
 */
record Leaf(Node node, boolean isFlat, Decoding decoding, String storage) {
  Leaf(Node node, boolean isFlat, Decoding decoding) {
    this(node, isFlat, decoding, ParquetTypes.storage(node, decoding));
  }

  boolean isText() {
    Kind kind = decoding.type().kind();
    return node.physical() == Physical.BYTE_ARRAY && kind != Kind.BINARY && kind != Kind.DECIMAL;
  }
}
