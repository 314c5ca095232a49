package io.tabledelta.binary;

import io.tabledelta.error.TableDeltaException;

/** Data breaks the rules of its format. Whoever knows the place adds it with {@link #in}. */
public final class MalformedException extends TableDeltaException {
  private static final long serialVersionUID = 1;

  public MalformedException(String fault) {
    super(fault);
  }

  public static void require(boolean sound, String fault) {
    if (!sound) {
      throw new MalformedException(fault);
    }
  }

  public TableDeltaException in(String table, String column) {
    return in("column \"" + column + "\" of " + table);
  }

  public TableDeltaException in(String place) {
    return new TableDeltaException(
        "Cannot read %s: %s. The data is damaged or was written wrongly. Copy or export it again."
            .formatted(place, getMessage()),
        this);
  }
}
