package io.tabledelta.cli;

import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.value.Texts;
import java.util.List;
import java.util.Locale;

/** A summary for a person at a terminal. */
final class SummaryText {
  private static final List<String> STREAMS =
      List.of("New", "Changed (Type 1)", "Changed (Type 2)", "Deleted", "Unchanged", "Rejected");

  private SummaryText() {}

  static String of(Summary summary) {
    StringBuilder text = new StringBuilder();
    text.append(
        "old: "
            + summary.older().name()
            + ", "
            + Texts.count(summary.older().rows(), "row")
            + "\n");
    text.append(
        "new: "
            + summary.newer().name()
            + ", "
            + Texts.count(summary.newer().rows(), "row")
            + "\n\n");
    for (ChangeKind kind : ChangeKind.values()) {
      if (kind != ChangeKind.REJECTED || summary.count(kind) > 0) {
        text.append(
            String.format(
                Locale.ROOT, "%-17s%,12d\n", STREAMS.get(kind.ordinal()), summary.count(kind)));
      }
    }
    summary.onlyInOld().forEach(name -> text.append("Only in old: " + name + "\n"));
    summary.onlyInNew().forEach(name -> text.append("Only in new: " + name + "\n"));
    for (Summary.Column column : summary.columns()) {
      if (column.changed() > 0) {
        text.append(column.name() + ": " + Texts.count(column.changed(), "change") + "\n");
      }
    }
    summary.warnings().forEach(warning -> text.append("Note: " + warning + "\n"));
    return text.toString();
  }
}
