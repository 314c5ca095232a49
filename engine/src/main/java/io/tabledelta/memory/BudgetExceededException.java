package io.tabledelta.memory;

import io.tabledelta.error.TableDeltaException;

/** An allocation would have passed the memory budget. Connectors let it through unwrapped. */
public final class BudgetExceededException extends TableDeltaException {
  private static final long serialVersionUID = 1;

  BudgetExceededException(long budget) {
    super("The run needs more than its " + (budget >> 20) + " MB of memory. Raise --memory.");
  }
}
