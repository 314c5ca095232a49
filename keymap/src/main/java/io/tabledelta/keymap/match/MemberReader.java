package io.tabledelta.keymap.match;

import io.tabledelta.bind.KeyPart;
import io.tabledelta.bind.Keys;
import io.tabledelta.column.Batch;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Kind;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.keymap.file.Description;
import io.tabledelta.keymap.file.HistoryColumns;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.DimensionOptions;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.result.Audit;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Texts;
import io.tabledelta.versions.Auditor;
import io.tabledelta.versions.History;
import io.tabledelta.versions.KeyTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects an entry for each key as the audit walks them, and describes the whole. */
final class MemberReader {
  private final Auditor auditor;
  private final History history;
  private final Dimension dimension;
  private final DimensionOptions options;
  private final Instant time;
  private final Run run;
  private final List<KeyPart> key;
  private final Keys keys;

  /** The forms so far, if two keys of the table could have the same. */
  private final @Nullable KeyTable forms;

  private final EntryBuilder.Rules rules;
  private final List<Batch> entries = new ArrayList<>();
  private long keyCount;
  private long versionCount;

  MemberReader(Auditor auditor, DimensionOptions options, Instant time, Run run) {
    this.auditor = auditor;
    this.history = auditor.history();
    this.dimension = history.dimension();
    this.options = options;
    this.time = time;
    this.run = run;
    boolean isDated =
        dimension.has(SystemColumn.START)
            || dimension.has(SystemColumn.END)
            || !dimension.keepsHistory();
    int[] keyColumns = Plan.oldColumns(auditor.key());
    this.key = KeyPart.of(history.table(), auditor.key());
    this.keys = Keys.of(history.table(), keyColumns, key, history.timeline().zone(), run);
    boolean hasText =
        IntStream.of(keyColumns)
            .anyMatch(column -> !dimension.schema().field(column).type().kind().isScalar());
    this.forms = hasText ? new KeyTable(0, run.allocator()) : null;
    this.rules =
        new EntryBuilder.Rules(
            surrogateType(), isDated, history.timeline().of(time), options.openEnd != null);
  }

  private ColumnType surrogateType() {
    if (dimension.identifier() == Dimension.NONE) {
      throw new TableDeltaException(
          dimension.table()
              + " has no primary key beside its business key. Name its surrogate key with --surrogate.");
    }
    ColumnType type = dimension.schema().field(dimension.identifier()).type();
    boolean spellsNumbers =
        type.kind() == Kind.UNTYPED
            && dimension.has(SystemColumn.SURROGATE)
            && history
                .table()
                .text(dimension.identifier())
                .profile()
                .type()
                .equals(ColumnType.BIGINT);
    return spellsNumbers ? ColumnType.BIGINT : type;
  }

  Members read() {
    run.progress().phase("Ordering versions", auditor.lineage().keys());
    for (Audit.Finding finding : auditor.walk(this::newBuilder)) {
      // No fact falls in an empty range, so it does no harm here.
      if (finding.issue().isFault() && finding.issue() != Audit.Issue.EMPTY_RANGE) {
        throw new TableDeltaException(
            "%s does not give each fact one surrogate key. %s: %s, such as %s.\nName its history columns (--valid-from, --valid-to, --current, --closed-ranges), or correct what tabledelta check lists."
                .formatted(
                    dimension.table(),
                    finding.issue().title(),
                    Texts.count(finding.count()),
                    finding.examples().getFirst()));
      }
    }
    Field surrogate =
        new Field(dimension.schema().field(dimension.identifier()).name(), rules.surrogate());
    Description description =
        new Description(
            dimension.table(),
            time,
            key,
            surrogate,
            history.timeline(),
            rules.isDated(),
            HistoryColumns.of(options),
            keyCount,
            versionCount);
    return new Members(dimension, description, entries);
  }

  private EntryBuilder newBuilder() {
    return new EntryBuilder(auditor, keys, rules, this::collect, run.allocator());
  }

  private void collect(EntryBuilder builder, Batch built) {
    for (int row = 0; forms != null && row < built.size(); row++) {
      forms.touchAhead(builder.encoder, row, built.size());
      if (!forms.addIfAbsent(builder.encoder, row)) {
        throw builder.refusal(
            row,
            "another key differs from it only in spelling, so a fact would match both. Keep them apart with --strict.");
      }
    }
    entries.add(built);
    keyCount += built.size();
    versionCount += builder.versionCount();
    run.progress().advance(built.size());
  }
}
