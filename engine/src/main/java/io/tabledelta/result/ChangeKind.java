package io.tabledelta.result;

/** The five streams, and the rows that were set aside. */
public enum ChangeKind {
  /** The key is only in the source. */
  NEW("new", "new"),
  /** A compared column differs, but no Type 2 column does. */
  CHANGED_TYPE1("changedType1", "changed-type1"),
  /** A Type 2 column differs. */
  CHANGED_TYPE2("changedType2", "changed-type2"),
  /** The key is only in the destination. */
  DELETED("deleted", "deleted"),
  UNCHANGED("unchanged", "unchanged"),
  /** A bad row of the source. */
  REJECTED("rejected", "rejected");

  private final String jsonName;
  private final String fileName;

  ChangeKind(String jsonName, String fileName) {
    this.jsonName = jsonName;
    this.fileName = fileName;
  }

  public String jsonName() {
    return jsonName;
  }

  /** The name of the stream's file, without an ending. */
  public String fileName() {
    return fileName;
  }

  public boolean isChanged() {
    return this == CHANGED_TYPE1 || this == CHANGED_TYPE2;
  }
}
