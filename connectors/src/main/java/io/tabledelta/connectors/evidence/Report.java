package io.tabledelta.connectors.evidence;

import io.tabledelta.plan.RowLimit;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.value.Texts;
import java.util.ArrayList;
import java.util.List;

/**
 * A finished diff or merge, with all that was recorded of it.
 *
 * @param examples how many rows of a stream, and changes of a column, a short report shows
 */
public record Report(
    String name,
    Summary summary,
    Labels labels,
    RowLimit allowance,
    int examples,
    Sample sample,
    List<Total> totals,
    List<Checksum> checksums)
    implements Outcome {

  /**
   * One input file's SHA-256.
   *
   * @param isOld whether the file belongs to the old side
   */
  public record Checksum(boolean isOld, String file, long bytes, String sha256) {}

  public boolean isMerge() {
    return summary.written() != null;
  }

  public boolean isDryRun() {
    return summary.options().containsKey("dry-run");
  }

  /** How many rows may differ in a run that still passes. A share is of the larger side. */
  public long allowedRows() {
    return allowance.rows(() -> Math.max(summary.older().rows(), summary.newer().rows()));
  }

  @Override
  public Status status() {
    boolean passed = faultyRows() <= allowedRows() && unpairedColumns() == 0 && unbalanced() == 0;
    return passed ? Status.PASSED : Status.DIFFERENT;
  }

  /** A merge is there to take changes in, so only its rejected rows count against it. */
  private long faultyRows() {
    return isMerge() ? summary.count(ChangeKind.REJECTED) : summary.differingRows();
  }

  private int unpairedColumns() {
    return isMerge() ? 0 : summary.onlyInOld().size() + summary.onlyInNew().size();
  }

  private long unbalanced() {
    return totals.stream().filter(total -> !total.balances()).count();
  }

  @Override
  public String verdict() {
    List<String> sentences = new ArrayList<>();
    Summary.Written written = summary.written();
    if (written != null) {
      sentences.add(
          (isDryRun() ? "Dry run, nothing written. Would write: " : "Written: ")
              + Texts.count(written.inserted())
              + " inserted, "
              + Texts.count(written.updated())
              + " updated, "
              + Texts.count(written.deleted())
              + " deleted.");
    }
    if (faultyRows() > 0) {
      sentences.add(rowsVerdict());
    }
    if (unpairedColumns() > 0) {
      sentences.add(Texts.count(unpairedColumns(), "column") + " on one side only.");
    }
    if (unbalanced() > 0) {
      sentences.add(Texts.count(unbalanced(), "total") + " out of balance.");
    }
    return sentences.isEmpty() ? "No differences." : String.join(" ", sentences);
  }

  private String rowsVerdict() {
    long rows = faultyRows();
    long allowed = allowedRows();
    String fact =
        Texts.count(rows, "row") + (isMerge() ? " rejected" : rows == 1 ? " differs" : " differ");
    return allowance.equals(RowLimit.NONE)
        ? fact + "."
        : fact
            + (rows <= allowed ? ", within the " : ", more than the ")
            + Texts.count(allowed)
            + " allowed.";
  }
}
