package io.tabledelta.plan;

/** What a difference in a column means. */
public enum Role {
  KEY("--key"),
  /** Overwritten in the current row. The default. */
  TYPE1("--type1"),
  /** Overwritten in every version of the key. */
  TYPE1_ALL("--type1-all"),
  /** Starts a new version. */
  TYPE2("--type2"),
  /** Overwritten, while the old value moves to another column. */
  TYPE3("--type3"),
  /** Keeps its first value. */
  TYPE0("--type0"),
  /** Makes a bad row. */
  FIXED("--fixed"),
  /** Never compared, but written whenever the row is. */
  UNTRACKED("--untracked");

  private final String option;

  Role(String option) {
    this.option = option;
  }

  /** The option that gives a column this role. */
  public String option() {
    return option;
  }

  /** Whether the column's values decide if a matched row has changed. */
  public boolean isCompared() {
    return this != KEY && this != TYPE0 && this != UNTRACKED;
  }
}
