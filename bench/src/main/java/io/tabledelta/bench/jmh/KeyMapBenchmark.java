package io.tabledelta.bench.jmh;

import io.tabledelta.bench.harness.Settings;
import io.tabledelta.bench.keymap.Star;
import io.tabledelta.keymap.Finder;
import io.tabledelta.keymap.KeyMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Single lookups a second on one thread, through the Java API, of keys drawn at random. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class KeyMapBenchmark extends Timing {
  private static final LocalDateTime TIME = LocalDateTime.of(2021, 9, 1, 12, 0);

  @Param("5000000")
  public int rows;

  private final SplittableRandom random = new SplittableRandom(1);
  private Path file;
  private Finder finder;

  @Setup
  public void publish() throws IOException, InterruptedException, SQLException {
    file = Files.createTempFile("benchmark", ".keymap");
    Settings settings = new Settings();
    Star star = new Star(settings.data().path(), rows * 2);
    new ProcessBuilder(settings.tabledelta(star.publishing(file))).inheritIO().start().waitFor();
    finder = KeyMap.open(file).finder();
  }

  @TearDown
  public void remove() throws IOException {
    finder.close();
    Files.delete(file);
  }

  @Benchmark
  public Object current() {
    return finder.current(random.nextLong(rows)).orElseThrow();
  }

  @Benchmark
  public Object atTime() {
    return finder.at(TIME, random.nextLong(rows)).orElseThrow();
  }
}
