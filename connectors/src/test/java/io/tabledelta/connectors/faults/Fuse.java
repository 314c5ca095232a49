package io.tabledelta.connectors.faults;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts operations, and makes one of them fail, or all from that one on. */
public final class Fuse {
  private final int first;
  private final boolean lasting;
  private final AtomicInteger operations = new AtomicInteger();
  private volatile String victim = "";

  public Fuse(int first, boolean lasting) {
    this.first = first;
    this.lasting = lasting;
  }

  static Fuse never() {
    return new Fuse(Integer.MAX_VALUE, false);
  }

  /** Whether this operation must fail. */
  public boolean blows(String operation) {
    int number = operations.getAndIncrement();
    if (number == first) {
      victim = operation;
    }
    return number == first || (lasting && number > first);
  }

  public boolean hasBlown() {
    return operations.get() > first;
  }

  @Override
  public String toString() {
    return "operation %d (%s)%s".formatted(first, victim, lasting ? " and all later ones" : "");
  }
}
