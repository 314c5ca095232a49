package io.tabledelta.spi;

/** A table that can be loaded. It knows rows and edits, and nothing of history. */
public interface Destination extends Table {
  /** What a load may do. */
  enum Access {
    /** A dry run: read, and leave no trace. */
    READ,
    /** Edit a table that exists. */
    WRITE,
    /** Also make the table, and the file that holds it, if they are missing. */
    CREATE
  }

  /**
   * Starts a transaction and, unless only reading, waits until no other writer can touch the table.
   * Refuses a table that could not be rolled back.
   */
  Load begin(Run run, Access access);
}
