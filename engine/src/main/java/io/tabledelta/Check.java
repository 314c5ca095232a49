package io.tabledelta;

import io.tabledelta.dimension.audit.Auditor;
import io.tabledelta.result.Audit;
import io.tabledelta.spi.Table;

/** An audit of a dimension's history, ready to run. */
public final class Check extends DimensionRequest<Check> {
  private final Table table;

  Check(Table table) {
    this.table = table;
  }

  public Audit run() {
    return inRun(
        run -> run.reading(() -> Auditor.audit(table, settings(), dimensionOptions(), run)));
  }
}
