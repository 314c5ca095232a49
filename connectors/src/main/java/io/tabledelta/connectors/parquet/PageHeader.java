package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.Bytes;
import io.tabledelta.connectors.parquet.Spec.Data;
import io.tabledelta.connectors.parquet.Spec.DataV2;
import io.tabledelta.connectors.parquet.Spec.Encoding;
import io.tabledelta.connectors.parquet.Spec.Header;
import io.tabledelta.connectors.parquet.Spec.PageType;

/**
 * What it takes to decode the body of a page.
 *
 * @param count the number of entries, NULLs included
 * @param checksum the CRC-32 of the body, or {@link #NO_CHECKSUM}
 * @param repetition in version 1 the encoding of those levels, in version 2 their size
 * @param definition likewise
 */
record PageHeader(
    int type,
    int size,
    int expandedSize,
    long checksum,
    int count,
    int encoding,
    int repetition,
    int definition,
    boolean isCompressed) {
  static final long NO_CHECKSUM = Long.MIN_VALUE;

  static PageHeader read(Bytes in) {
    Struct header = Struct.read(in);
    int type = header.count(Header.TYPE);
    int count = 0;
    int encoding = Encoding.PLAIN;
    int repetition = 0;
    int definition = 0;
    boolean isCompressed = true;
    if (type == PageType.DATA) {
      Struct data = header.struct(Header.DATA);
      count = data.count(Data.VALUES);
      encoding = data.count(Data.ENCODING);
      repetition = (int) data.number(Data.REPETITION_ENCODING, -1);
      definition = (int) data.number(Data.DEFINITION_ENCODING, -1);
    } else if (type == PageType.DATA_V2) {
      Struct data = header.struct(Header.DATA_V2);
      count = data.count(Data.VALUES);
      encoding = data.count(DataV2.ENCODING);
      repetition = data.count(DataV2.REPETITION_BYTES);
      definition = data.count(DataV2.DEFINITION_BYTES);
      isCompressed = data.flag(DataV2.IS_COMPRESSED, true);
    } else if (type == PageType.DICTIONARY) {
      count = header.struct(Header.DICTIONARY).count(Data.VALUES);
    }
    return new PageHeader(
        type,
        header.count(Header.BYTES),
        header.count(Header.EXPANDED_BYTES),
        header.number(Header.CRC, NO_CHECKSUM),
        count,
        encoding,
        repetition,
        definition,
        isCompressed);
  }

  boolean isIndexed() {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }
}
