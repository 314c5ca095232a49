package io.tabledelta.error;

/** The thread that started the run was interrupted. */
public final class CancelledException extends TableDeltaException {
  private static final long serialVersionUID = 1;

  public CancelledException() {
    super("The run was interrupted.");
  }
}
