package io.tabledelta.bench.harness;

import java.util.List;

/**
 * A process to time.
 *
 * @param setUp runs before each timing, outside it
 * @param check runs after each timing, outside it
 */
public record Contender(List<String> command, SetUp setUp, Check check) {
  /** Puts back whatever a run changes. */
  @FunctionalInterface
  public interface SetUp {
    void run() throws Exception;
  }

  /** Throws unless the run, which printed {@code output}, did its work right. */
  @FunctionalInterface
  public interface Check {
    void verify(String output) throws Exception;
  }

  public Contender(List<String> command, Check check) {
    this(command, () -> {}, check);
  }
}
