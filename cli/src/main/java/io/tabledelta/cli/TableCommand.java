package io.tabledelta.cli;

import io.tabledelta.spi.Table;
import java.util.List;

/** A diff or merge whose options have been read, from the command line or from a job file. */
interface TableCommand {
  OutputOptions output();

  /** The tables whose files no output may replace. Nothing is read. */
  List<Table> inputs();

  /** Whether the command is for all the tables that a pattern matches. */
  default boolean isMany() {
    return false;
  }

  List<Task> tasks();
}
