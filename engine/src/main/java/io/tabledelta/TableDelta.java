package io.tabledelta;

import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Table;

/**
 * Where the API starts.
 *
 * {@snippet :
 * Summary summary =
 *     TableDelta.diff(Tables.open("old.csv"), Tables.open("new.parquet"))
 *         .key("account_id")
 *         .type2("address")
 *         .run(changes -> publish(changes.kind(), changes.rows()));
 * }
 */
public final class TableDelta {
  private TableDelta() {}

  /** Compares two tables, and writes to neither. */
  public static Diff diff(Table older, Table newer) {
    return new Diff(older, newer);
  }

  /** The version of this library. */
  public static String version() {
    String version = TableDelta.class.getPackage().getImplementationVersion();
    return version == null ? "development" : version;
  }

  /** Makes a table follow its source, with history. */
  public static Merge merge(Table source, Destination into) {
    return new Merge(source, into);
  }

  /** Audits a dimension's history. */
  public static Check check(Table dimension) {
    return new Check(dimension);
  }
}
