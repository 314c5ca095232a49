package io.tabledelta.connectors.report;

import io.tabledelta.connectors.evidence.Outcome;
import io.tabledelta.connectors.evidence.Report;
import io.tabledelta.connectors.report.Screen.Ink;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.value.Texts;
import java.util.ArrayList;
import java.util.List;

/** Many tables for a person at a terminal: a line each, then what the counts leave unsaid. */
public final class OverviewText {
  private static final int NAME_WIDTH = 24;
  private static final int MOST_DETAILS = 8;

  private OverviewText() {}

  public static String of(List<Outcome> outcomes, boolean coloured) {
    Screen screen = new Screen(coloured);
    line(screen.add("Table", Ink.DIM), List.of("New", "Changed", "Deleted", "Unchanged"), Ink.DIM);
    screen.add("Result", Ink.DIM).end();
    for (Outcome outcome : outcomes) {
      String name = Visible.text(outcome.name());
      if (Screen.width(name) > NAME_WIDTH) {
        screen.wrap(name, 2, Ink.PLAIN);
      } else {
        screen.add(name);
      }
      line(screen, Outline.counts(outcome), Ink.PLAIN);
      screen.add(Wording.result(outcome), SummaryText.ink(outcome.status())).end();
    }
    for (Outcome outcome : outcomes) {
      List<String> details =
          outcome instanceof Report report ? details(report) : outcome.verdict().lines().toList();
      if (!details.isEmpty()) {
        screen.end().add(Visible.text(outcome.name()), Ink.BOLD).end();
        details.forEach(detail -> screen.add("  ").wrap(Visible.text(detail), 4, Ink.PLAIN));
      }
    }
    Ink ink = SummaryText.ink(Reports.worst(outcomes));
    return screen.end().wrap(Wording.verdict(outcomes), 0, ink).toString();
  }

  private static void line(Screen screen, List<String> figures, Ink ink) {
    for (int i = 0; i < figures.size(); i++) {
      screen.add(" ").rightAt(NAME_WIDTH + 11 * (i + 1), figures.get(i), ink);
    }
    screen.add("  ");
  }

  private static List<String> details(Report report) {
    Summary summary = report.summary();
    List<String> details = new ArrayList<>();
    if (report.isMerge()) {
      details.add(report.verdict());
      long missing = summary.count(ChangeKind.DELETED);
      if (missing > 0) {
        details.add(Texts.count(missing) + " " + Wording.remark(ChangeKind.DELETED, report));
      }
    }
    list(
        "Changed: ",
        Wording.unequalColumns(summary).stream()
            .filter(column -> column.changed() > 0)
            .map(column -> column.name() + " (" + Texts.count(column.changed()) + ")")
            .toList(),
        details);
    list("Only in " + report.labels().older() + ": ", summary.onlyInOld(), details);
    list("Only in " + report.labels().newer() + ": ", summary.onlyInNew(), details);
    report.totals().forEach(t -> details.add("Total of " + t.column() + " " + Wording.balance(t)));
    SummaryText.first(summary.warnings(), MOST_DETAILS).forEach(w -> details.add("Note: " + w));
    if (summary.warnings().size() > MOST_DETAILS) {
      details.add("and " + (summary.warnings().size() - MOST_DETAILS) + " more notes");
    }
    return details;
  }

  private static void list(String lead, List<String> items, List<String> into) {
    if (!items.isEmpty()) {
      int hidden = items.size() - MOST_DETAILS;
      into.add(
          lead
              + String.join(", ", SummaryText.first(items, MOST_DETAILS))
              + (hidden > 0 ? " and " + hidden + " more" : ""));
    }
  }
}
