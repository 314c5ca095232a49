package io.tabledelta.cli;

import io.tabledelta.connectors.report.Visible;
import io.tabledelta.spi.Progress;
import io.tabledelta.value.Texts;
import java.io.PrintWriter;
import java.util.concurrent.atomic.LongAdder;

/** Shows long work on one line of a terminal, and wipes it afterwards. Short work shows nothing. */
public final class ProgressLine implements Progress, AutoCloseable {
  private static final long QUIET_MILLIS = 700;
  private static final long FRAME_MILLIS = 150;
  private static final String WIPE = "\r\033[K";

  /** A line wider than the window would wrap, and could not be wiped; so wrapping is turned off. */
  private static final String NO_WRAP = "\033[?7l";

  private static final String WRAP = "\033[?7h";

  private record Phase(String name, long expected, long startNanos, LongAdder done) {}

  private final PrintWriter screen;
  private volatile String table = "";
  private volatile Phase phase = new Phase("Starting", -1, System.nanoTime(), new LongAdder());
  private boolean drawn;
  private boolean closed;

  public ProgressLine(PrintWriter screen, boolean shown) {
    this.screen = screen;
    if (shown) {
      Thread.ofPlatform().name("progress").daemon().start(this::animate);
    }
  }

  /** Names the table that the next phases belong to. */
  void table(String name) {
    table = Visible.text(name) + ": ";
    phase("Starting", -1);
  }

  @Override
  public void phase(String name, long rows) {
    phase = new Phase(name, rows, System.nanoTime(), new LongAdder());
  }

  @Override
  public void advance(long rows) {
    phase.done.add(rows);
  }

  private void animate() {
    try {
      Thread.sleep(QUIET_MILLIS);
      while (draw()) {
        Thread.sleep(FRAME_MILLIS);
      }
    } catch (InterruptedException _) {
      // Nothing is lost but the display.
    }
  }

  private synchronized boolean draw() {
    if (!closed) {
      Phase now = phase;
      double seconds = (System.nanoTime() - now.startNanos) / 1e9;
      screen.print(
          WIPE + NO_WRAP + table + text(now.name, now.done.sum(), now.expected, seconds) + WRAP);
      screen.flush();
      drawn = true;
    }
    return !closed;
  }

  static String text(String phase, long done, long expected, double seconds) {
    if (done == 0) {
      return phase + "…" + (seconds < 1 ? "" : " " + time(seconds));
    }
    String rows = Texts.count(done, "row") + ", " + Texts.count(Math.round(done / seconds)) + "/s";
    if (expected < done) {
      return phase + "  " + rows;
    }
    double left = Math.ceil(seconds * (expected - done) / done);
    return phase + " " + 100 * done / expected + "%  " + rows + ", " + time(left) + " left";
  }

  private static String time(double seconds) {
    long whole = (long) seconds;
    return whole < 60 ? whole + " s" : whole / 60 + " min " + whole % 60 + " s";
  }

  /** Clears the line, so that {@code printing} can use it. */
  synchronized void makeRoomFor(Runnable printing) {
    if (drawn) {
      screen.print(WIPE);
      screen.flush();
      drawn = false;
    }
    printing.run();
  }

  @Override
  public void close() {
    makeRoomFor(() -> closed = true);
  }
}
