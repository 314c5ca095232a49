package io.tabledelta.spi;

import io.tabledelta.error.TableDeltaException;
import org.jspecify.annotations.Nullable;

/** A commit was sent and no answer came: the destination is either as before or wholly loaded. */
public final class CommitUnknownException extends TableDeltaException {
  private static final long serialVersionUID = 1;

  public CommitUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
