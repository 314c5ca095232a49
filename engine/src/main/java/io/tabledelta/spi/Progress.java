package io.tabledelta.spi;

/** Hears how far a run has come. Called often and from any thread, so it must be cheap. */
public interface Progress {
  Progress NONE = new Progress() {};

  /** A phase begins. {@code rows} is about how many it will handle, or -1 if that is unknown. */
  default void phase(String name, long rows) {}

  /** The current phase has handled this many more rows. */
  default void advance(long rows) {}
}
