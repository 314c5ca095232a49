package io.tabledelta.connectors.report;

import static io.tabledelta.connectors.report.Markup.escape;

import io.tabledelta.connectors.evidence.Outcome;
import io.tabledelta.connectors.evidence.Report;
import java.util.List;

/** JUnit's XML, which CI servers read: one test case for each table. */
final class JunitReport {
  private JunitReport() {}

  static String of(List<Outcome> outcomes) {
    String counts =
        "name=\"tabledelta\" tests=\"%s\" failures=\"%s\" errors=\"%s\""
            .formatted(
                outcomes.size(),
                count(outcomes, Outcome.Status.DIFFERENT),
                count(outcomes, Outcome.Status.FAILED));
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.append("<testsuites " + counts + ">\n  <testsuite " + counts + ">\n");
    for (Outcome outcome : outcomes) {
      String element =
          switch (outcome.status()) {
            case PASSED -> "system-out";
            case DIFFERENT -> "failure";
            case FAILED -> "error";
          };
      boolean passed = outcome.status() == Outcome.Status.PASSED;
      xml.append(
          """
              <testcase classname="tabledelta" name="%s">
                <%s%s>%s</%s>
              </testcase>
          """
              .formatted(
                  escape(outcome.name()),
                  element,
                  passed ? "" : " message=\"" + escape(outcome.verdict()) + "\"",
                  escape(
                      outcome instanceof Report r ? SummaryText.of(r, false) : outcome.verdict()),
                  element));
    }
    return xml.append("  </testsuite>\n</testsuites>\n").toString();
  }

  private static long count(List<Outcome> outcomes, Outcome.Status status) {
    return outcomes.stream().filter(outcome -> outcome.status() == status).count();
  }
}
