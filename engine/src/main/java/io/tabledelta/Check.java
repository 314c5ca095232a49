package io.tabledelta;

import io.tabledelta.dimension.audit.Auditor;
import io.tabledelta.result.Audit;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;

/** An audit of a dimension's history, ready to run. */
public final class Check extends DimensionRequest<Check> {
  private final Table table;

  Check(Table table) {
    this.table = table;
  }

  public Audit run() {
    try (Run run = newRun()) {
      return run.reading(() -> Auditor.audit(table, settings(), dimensionOptions(), run));
    }
  }
}
