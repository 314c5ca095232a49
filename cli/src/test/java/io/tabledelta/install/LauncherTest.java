package io.tabledelta.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tabledelta.install.Command.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The scripts of a fresh clone. */
@Tag("slow")
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir static Path folder;
  static Path checkout;
  static Path launcher;
  static List<Result> firstRuns;

  @BeforeAll
  static void startTwiceAtOnce() throws Exception {
    checkout = Checkout.copyTo(folder.resolve("a clone"));
    launcher = Files.createSymbolicLink(folder.resolve("td"), Path.of("a clone/bin/tabledelta"));
    Files.writeString(folder.resolve("old.csv"), "id,city\n1,Oslo\n2,Lima\n");
    Files.writeString(folder.resolve("new.csv"), "id,city\n1,Oslo\n2,Pune\n");
    Callable<Result> diff = () -> diff().run();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      firstRuns = threads.invokeAll(List.of(diff, diff)).stream().map(Future::resultNow).toList();
    }
  }

  @Test
  void buildsOnceAndOnlyWhatTheCommandNeeds() throws Exception {
    for (Result result : firstRuns) {
      assertOneChange(result);
    }
    assertThat(firstRuns).filteredOn(result -> result.err().contains("building")).hasSize(1);
    assertThat(checkout.resolve("bench/target")).doesNotExist();
    assertThat(checkout.resolve("engine/target/test-classes")).doesNotExist();
  }

  @Test
  void saysNothingOfItsOwnOnceBuilt() throws Exception {
    assertThat(assertOneChange(diff().run()).err()).isEmpty();
  }

  @Test
  void startsFromItsCache() throws Exception {
    assertOneChange(diff().with("TABLEDELTA_OPTS", "-Xlog:class+load:file=classes.log").run());

    assertThat(folder.resolve("classes.log"))
        .content()
        .contains("io.tabledelta.TableDelta source: shared objects file");
  }

  @Test
  void comparesTwoVersionsFromACacheOfTheirOwn() throws Exception {
    for (String file : List.of("old.csv", "new.csv")) {
      new Command(
              launcher, "merge", file, "--into=lake", "-k=id", "--create", "--table-format=delta")
          .in(folder)
          .run()
          .assertStatus(0);
    }

    assertOneChange(
        new Command(launcher, "diff", "lake#version=0", "lake", "-k=id", "--json")
            .in(folder)
            .with("TABLEDELTA_OPTS", "-Xlog:class+load:file=versions.log")
            .run());

    assertThat(folder.resolve("versions.log"))
        .content()
        .contains("io.tabledelta.lake.delta.DeltaLog source: shared objects file")
        .doesNotContain("org.apache.iceberg.TableMetadata ");
  }

  @Test
  void rebuildsAfterAnEditEvenIfAKilledBuildLeftItsLock() throws Exception {
    String deadProcess = new Command("sh", "-c", "echo $$").run().out().strip();
    Files.createSymbolicLink(checkout.resolve(".build-lock"), Path.of(deadProcess));
    Path source = checkout.resolve("cli/src/main/java/Unfinished.java");

    Files.writeString(source, "class Unfinished {");
    Result broken = diff().run();
    Files.delete(source);
    Result mended = diff().run();

    assertThat(broken.assertStatus(2).err()).contains("Unfinished.java", "the build failed");
    assertThat(broken.out()).isEmpty();
    assertThat(assertOneChange(mended).err()).contains("building");
  }

  @Test
  void passesOverAnOlderJava() throws Exception {
    Path older = folder.resolve("jdk-17");
    Files.createDirectories(older.resolve("bin"));
    Files.createSymbolicLink(older.resolve("bin/java"), Path.of("/usr/bin/true"));
    Files.writeString(older.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
    String path = System.getProperty("java.home") + "/bin:" + System.getenv("PATH");

    assertOneChange(diff().with("JAVA_HOME", older).with("PATH", path).run());
  }

  @Test
  void exitsWithTwoWhenJavaCannotStart() throws Exception {
    Result result = diff().with("TABLEDELTA_OPTS", "-XX:+NoSuchFlag").run();

    assertThat(result.assertStatus(2).err()).contains("NoSuchFlag", "TABLEDELTA_OPTS");
    assertThat(result.out()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void exitsWithTwoWhenJavaHasNoRoom() throws Exception {
    String script = "ulimit -v 200000; exec \"$0\" diff old.csv new.csv";

    new Command("sh", "-c", script, launcher).in(folder).run().assertStatus(2);
  }

  @Test
  void letsTheUserChooseTheCollector() throws Exception {
    assertOneChange(diff().with("TABLEDELTA_OPTS", "-Xmx200m -XX:+UseG1GC").run());
  }

  /** The shell spells the name, so that this JVM's own locale does not matter. */
  @Test
  void opensAnyPathInAnAsciiOrMissingLocale() throws Exception {
    String script =
        """
        name=$(printf 'gr\\303\\266\\303\\237e \\346\\235\\261.csv')
        cp new.csv "$name" && "$0" diff old.csv "$name" -k id --json
        status=$?; rm "$name"; exit $status""";

    for (String locale : List.of("C", "xx_XX.UTF-8")) {
      assertOneChange(
          new Command("sh", "-c", script, launcher).in(folder).with("LC_ALL", locale).run());
    }
  }

  @Test
  void benchmarkAgreesWithDuckDbAndTheGeneratorOnEveryWorkload() throws Exception {
    Result result =
        new Command(checkout.resolve("bin/benchmark"), "--rows", 2000, "--runs", 1)
            .with("TABLEDELTA_BENCH_DATA", folder.resolve("data"))
            .run();

    assertThat(result.assertStatus(0).out()).contains("| customers-csv |", "Geometric mean");
  }

  @Test
  void keyMapBenchmarkAgreesWithDuckDb() throws Exception {
    Result result =
        new Command(checkout.resolve("bin/benchmark"), "keymap", "--rows", 2000, "--runs", 1)
            .with("TABLEDELTA_BENCH_DATA", folder.resolve("data"))
            .run();

    assertThat(result.assertStatus(0).out()).contains("| lookup-parquet |", "Geometric mean");
  }

  @Test
  void buildsKeyMapsWithoutTouchingTheOtherCommands() throws Exception {
    assertOneChange(diff().run());
    Path jar = checkout.resolve("cli/target/tabledelta.jar");
    FileTime built = Files.getLastModifiedTime(jar);
    Files.deleteIfExists(checkout.resolve("keymap/target/built"));

    Result first = new Command(launcher, "help", "lookup").run().assertStatus(0);

    assertThat(first.out()).contains("--on-unknown");
    assertThat(assertOneChange(diff().run()).err()).isEmpty();
    assertThat(new Command(launcher, "keymap", "--help").run().assertStatus(0).err()).isEmpty();
    assertThat(Files.getLastModifiedTime(jar)).isEqualTo(built);
    assertThat(checkout.resolve("cli/target/lib"))
        .isDirectoryNotContaining("glob:**/zero-allocation-*");
  }

  private static Command diff() {
    return new Command(launcher, "diff", "old.csv", "new.csv", "-k", "id", "--json").in(folder);
  }

  private static Result assertOneChange(Result result) throws Exception {
    String json = result.assertStatus(1).out();
    assertThat(new ObjectMapper().readTree(json).path("changedType1").asInt()).as(json).isOne();
    return result;
  }
}
