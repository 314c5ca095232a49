package io.tabledelta.connectors.location;

import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.jdbc.Databases;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Table;
import java.nio.file.Path;

/**
 * Tables by location: a file ({@code customers.csv}), a table inside one ({@code
 * warehouse.db#dim_customer}), or a JDBC URL with a table or query. Nothing is read until a run.
 */
public final class Tables {
  private Tables() {}

  public static Table open(String location) {
    return open(location, ReadOptions.DEFAULTS);
  }

  public static Table open(String location, ReadOptions options) {
    Location parsed = Location.parse(location);
    if (parsed.isDatabase()) {
      return Databases.table(parsed.base(), parsed.fragment());
    }
    if (!parsed.fragment().isEmpty()) {
      throw new TableDeltaException(
          parsed.base() + " holds one table only. Leave out the # and what follows.");
    }
    return format(parsed.path(), options).table(parsed.path(), options);
  }

  /** A table to merge into. */
  public static Destination destination(String location) {
    return destination(location, ReadOptions.DEFAULTS);
  }

  public static Destination destination(String location, ReadOptions options) {
    if (open(location, options) instanceof Destination destination) {
      return destination;
    }
    throw new TableDeltaException(
        Location.parse(location)
            + " cannot be loaded. Name a database table, as in warehouse.db#dim_customer.");
  }

  /** The format in which a source's streams are written unless another is named. */
  public static Format streamFormat(String source, ReadOptions options) {
    Location parsed = Location.parse(source);
    return parsed.isDatabase() ? Format.CSV : format(parsed.path(), options);
  }

  private static Format format(Path file, ReadOptions options) {
    return options.format() == null ? Format.of(file) : Format.named(options.format());
  }
}
