package io.tabledelta.connectors.format;

/** Data that is loaded while anybody holds it, and can be read only then. */
public abstract class Shared {
  private int holders;

  protected abstract void load();

  /** Also follows a load that failed. */
  protected abstract void unload();

  public final synchronized void hold() {
    if (holders == 0) {
      try {
        load();
      } catch (RuntimeException e) {
        unload();
        throw e;
      }
    }
    holders++;
  }

  public final synchronized void release() {
    if (--holders == 0) {
      unload();
    }
  }
}
