package io.tabledelta.connectors.csv;

/**
 * How a file's records are spelled. Equal bytes under equal syntax are equal cells.
 *
 * @param spaceBefore whether a space follows every separator, and so is not data
 * @param spaceAfter whether a space follows every field
 * @param columns how many columns the table has
 * @param fields how many fields a record has: more, if it ends in separators
 */
record Syntax(byte delimiter, boolean spaceBefore, boolean spaceAfter, int columns, int fields) {
  /** Enough to find where records and fields end, whatever their number. */
  static Syntax loose(byte delimiter, boolean spaceBefore) {
    return new Syntax(delimiter, spaceBefore, false, 0, 0);
  }
}
