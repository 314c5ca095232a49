package io.tabledelta.connectors.evidence;

/** What became of one table. */
public sealed interface Outcome permits Report, Outcome.Failure, Outcome.Unpaired {
  /** From best to worst. */
  enum Status {
    PASSED,
    /** There are differences, or rejected rows, beyond those allowed. */
    DIFFERENT,
    FAILED
  }

  String name();

  Status status();

  /** The outcome in a sentence. */
  String verdict();

  /** A table whose run stopped. */
  record Failure(String name, String verdict) implements Outcome {
    @Override
    public Status status() {
      return Status.FAILED;
    }
  }

  /** A table that the other side lacks. */
  record Unpaired(String name, boolean isOld, Labels labels) implements Outcome {
    @Override
    public Status status() {
      return Status.DIFFERENT;
    }

    @Override
    public String verdict() {
      return "The table is only in " + (isOld ? labels.older() : labels.newer()) + ".";
    }
  }
}
