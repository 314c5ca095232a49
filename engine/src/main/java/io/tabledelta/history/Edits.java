package io.tabledelta.history;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Edit;
import java.util.ArrayList;
import java.util.List;

/**
 * All that one load writes. The rows of its steps are made when they are asked for, and are the
 * same each time.
 *
 * @param checks what the destination must confirm once the steps are applied
 */
public record Edits(
    List<Step> steps, Summary.Written written, List<UniqueCheck> checks, List<String> warnings) {
  /** An edit, and how many of the table's rows it must affect. */
  public record Step(Edit edit, long affected) {}

  /** As the arguments of {@link io.tabledelta.spi.Load#requireDistinct}. */
  public record UniqueCheck(List<Field> key, Rows current) {}

  /** The edits of some passes over one table, of which the last is that of the load's source. */
  public static Edits of(List<HistoryPass> passes) {
    LoadContext context = passes.getLast().context();
    Surrogates surrogates = new Surrogates(context.history(), context.latest().statistics());
    List<Step> steps = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    Summary.Written written = new Summary.Written(0, 0, 0);
    for (HistoryPass pass : passes) {
      steps.addAll(new EditBuilder(pass, surrogates).steps());
      warnings.addAll(pass.context().source().roundings(context.dimension().schema()));
      warnings.addAll(pass.warnings());
      written = sum(written, pass.actions().written());
      DatedPass dated = pass.dated();
      if (dated != null) {
        steps.addAll(dated.edits().steps(surrogates));
        written = sum(written, dated.edits().written());
      }
    }
    boolean mayRepeatKey = written.inserted() > 0 && !context.specials().shareKeys();
    return new Edits(
        steps, written, mayRepeatKey ? List.of(oneCurrentRow(context)) : List.of(), warnings);
  }

  private static Summary.Written sum(Summary.Written one, Summary.Written other) {
    return new Summary.Written(
        one.inserted() + other.inserted(),
        one.updated() + other.updated(),
        one.deleted() + other.deleted());
  }

  /** The destination's collation may find keys equal that the engine did not. */
  private static UniqueCheck oneCurrentRow(LoadContext context) {
    Dimension dimension = context.dimension();
    int[] key = context.keys().columns();
    if (!dimension.canEndRows()) {
      int[] unique = Schema.union(key, dimension.columns(Dimension.HISTORY));
      return new UniqueCheck(
          dimension.schema().select(unique).fields(), Rows.empty(Schema.of(), context.allocator()));
    }
    SystemColumn system =
        dimension.has(SystemColumn.CURRENT) ? SystemColumn.CURRENT : SystemColumn.END;
    Cells current =
        system == SystemColumn.CURRENT
            ? context.history().flag(system).cell(true)
            : context.times().openEndCell();
    if (system == SystemColumn.END && !current.isNull(0)) {
      current.addNull();
    }
    return new UniqueCheck(
        dimension.schema().select(key).fields(),
        new Rows(Schema.of(dimension.field(system)), new Cells[] {current}));
  }
}
