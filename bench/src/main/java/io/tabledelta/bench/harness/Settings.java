package io.tabledelta.bench.harness;

import io.tabledelta.bench.data.DataFolder;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that all whole-process benchmarks share, as a picocli mixin. */
public final class Settings {
  @Parameters(paramLabel = "WORKLOAD", description = "Names or globs. Default: all.")
  private List<String> patterns = List.of("*");

  @Option(names = "--rows", description = "Rows in every workload, in place of its own number.")
  private @Nullable Integer rows;

  @Option(names = "--scale", description = "Multiplies every workload's rows.")
  private double scale = 1;

  @Option(names = "--runs", description = "Timings of each process. Default: 3.")
  private int runs = 3;

  @Option(names = "--no-peer", description = "Times tabledelta alone.")
  private boolean noPeer;

  @Option(
      names = "--data",
      description = "Keeps generated files. Default: $TABLEDELTA_BENCH_DATA, or a temporary one.")
  private Path data = DataFolder.standard().path();

  @Option(names = "--tabledelta", description = "The launcher to time. Default: this checkout's.")
  private Path launcher = Path.of(System.getProperty("tabledelta.root", "."), "bin", "tabledelta");

  /** The workloads that the command line names, in their own order. */
  public <T> List<T> select(List<T> workloads, Function<T, String> name) {
    for (String pattern : patterns) {
      if (workloads.stream().map(name).noneMatch(each -> matches(pattern, each))) {
        throw new IllegalArgumentException(
            "No workload matches %s. There are: %s"
                .formatted(pattern, String.join(" ", workloads.stream().map(name).toList())));
      }
    }
    return workloads.stream()
        .filter(each -> patterns.stream().anyMatch(pattern -> matches(pattern, name.apply(each))))
        .toList();
  }

  /** The rows to use for a workload that is defined with this many. */
  public int rows(int defined) {
    return rows != null ? rows : (int) Math.round(defined * scale);
  }

  public boolean withPeer() {
    return !noPeer;
  }

  public DataFolder data() {
    return new DataFolder(data);
  }

  /** Starts a table of results, once the launcher has built and trained whatever it needs to. */
  public Scoreboard scoreboard(String peerName) throws IOException, InterruptedException {
    new ProcessBuilder(tabledelta(List.of("--version"))).inheritIO().start().waitFor();
    return new Scoreboard(System.out, peerName, runs);
  }

  /** The command that runs tabledelta as a user would. */
  public List<String> tabledelta(List<String> arguments) {
    return Stream.concat(Stream.of(launcher.toString()), arguments.stream()).toList();
  }

  /** The command that runs {@code main} in a JVM of its own, with only the driver's jar beside. */
  public static List<String> java(Class<?> main, Class<?> driver, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED", "-cp"));
    command.add(origin(main) + File.pathSeparator + origin(driver));
    command.add(main.getName());
    command.addAll(arguments);
    return command;
  }

  private static Path origin(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static boolean matches(String pattern, String name) {
    return FileSystems.getDefault().getPathMatcher("glob:" + pattern).matches(Path.of(name));
  }

  /** The options that leave tabledelta a fifth of these files' size. */
  public static List<String> fifthOfMemory(List<Path> files) throws IOException {
    long bytes = 0;
    for (Path file : files) {
      bytes += Files.size(file);
    }
    return List.of("--memory", bytes / 5 / 1024 + "k");
  }
}
