package io.tabledelta.install;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.install.Command.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The archives, unpacked read-only under a path with spaces and reached through a link. */
@Tag("slow")
@DisabledOnOs(OS.WINDOWS)
class DistributionTest {
  @TempDir static Path folder;
  static Path installed;
  static Path launcher;

  @BeforeAll
  static void install() throws Exception {
    installed = Files.createDirectory(folder.resolve("Program Files"));
    new Command("tar", "-xzf", Checkout.archive("tar.gz"), "--strip-components=1")
        .in(installed)
        .run()
        .assertStatus(0);
    new Command("chmod", "-R", "a-w", installed).run().assertStatus(0);
    launcher = Files.createSymbolicLink(folder.resolve("td"), installed.resolve("bin/tabledelta"));
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  @Test
  void runsTheSamplesAndKeepsItsCacheInTheUsersFolder() throws Exception {
    Path home = Files.createDirectory(folder.resolve("my home"));
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));

    assertRunsTheSample(home);

    assertThat(home.resolve(".cache/tabledelta"))
        .isDirectoryContaining(
            file -> file.toString().endsWith(".aot") && file.toFile().length() > 0);
  }

  @Test
  void runsTheSamplesWithNowhereToWrite() throws Exception {
    assertRunsTheSample(installed);
  }

  @Test
  void publishesAKeyMapThatAnotherUserReadsWithoutTheRightToWrite() throws Exception {
    Path work = Files.createDirectory(folder.resolve("work"));
    Files.setPosixFilePermissions(work, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.writeString(work.resolve("dim.csv"), "sk,id\n5,a\n6,b\n");
    Files.writeString(work.resolve("facts.csv"), "id\nb\na\n");

    Result published =
        new Command(launcher, "keymap", "dim.csv", "-k", "id", "--surrogate", "sk", "--to", "map")
            .in(work)
            .run();
    Files.setPosixFilePermissions(
        work.resolve("map"), PosixFilePermissions.fromString("r--r--r--"));
    Result found =
        new Command(launcher, "lookup", "facts.csv", "--keymap", "map", "--to", "keyed.csv")
            .in(work)
            .with("TABLEDELTA_CACHE", "off")
            .asOrdinaryUser()
            .run();

    assertThat(published.assertStatus(0).err()).isEmpty();
    assertThat(found.assertStatus(0).err()).isEmpty();
    assertThat(work.resolve("keyed.csv")).hasContent("id,sk\nb,6\na,5\n");
    assertThat(installed.resolve("keymap/THIRD-PARTY.txt"))
        .content()
        .contains("zero-allocation-hashing");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "diff day1.csv day2.csv -k customer_id --out out",
        "diff day1.csv day2.csv -k customer_id --report report.html",
        "merge day2.csv --into day1.csv -k customer_id",
        "merge day2.csv --into new.db#customers -k customer_id --create",
        "keymap expected.csv -k customer_id --to customers.keymap"
      })
  void saysThatAFolderIsReadOnly(String arguments) throws Exception {
    Result result =
        new Command("sh", "-c", "exec \"$0\" " + arguments, launcher)
            .in(installed.resolve("samples/customers"))
            .with("TABLEDELTA_CACHE", "off")
            .asOrdinaryUser()
            .run();

    assertThat(result.assertStatus(2).err())
        .containsIgnoringCase("permission")
        .doesNotContain("Unexpected");
    assertThat(result.out()).isEmpty();
  }

  @Test
  void aKeyMapThatCannotBeWrittenLeavesNothingBehind() throws Exception {
    Path work = Files.createDirectory(folder.resolve("full"));
    Files.writeString(
        work.resolve("dim.csv"),
        IntStream.range(1, 100_000)
            .mapToObj(id -> id + "," + id + "\n")
            .collect(joining("", "sk,id\n", "")));
    String script = "ulimit -f 2000; exec \"$0\" keymap dim.csv -k id --surrogate sk --to map";

    Result result = new Command("sh", "-c", script, launcher).in(work).run();

    assertThat(result.assertStatus(2).err()).contains("Cannot write map", "File too large");
    assertThat(work.toFile().list()).containsExactly("dim.csv");
  }

  @Test
  void namesTheLicenceOfEveryLibrary() throws Exception {
    String licences = Files.readString(installed.resolve("licenses/THIRD-PARTY.txt"));

    assertThat(installed.resolve("lib").toFile().list())
        .filteredOn(jar -> !jar.startsWith("tabledelta-"))
        .extracting(file -> file.startsWith("libduckdb_java.") ? "duckdb_jdbc:" : file)
        .isNotEmpty()
        .allSatisfy(jar -> assertThat(licences).contains(":" + jar.replaceFirst("-\\d.*", ":")));
    assertThat(installed.resolve("licenses"))
        .isDirectoryRecursivelyContaining("glob:**/arrow-vector-*/META-INF/NOTICE");
  }

  @Test
  void zipHoldsTheWindowsLauncherAndTheManual() throws Exception {
    try (ZipFile zip = new ZipFile(Checkout.archive("zip").toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName).map(name -> name.replaceFirst(".*?/", "")))
          .contains(
              "bin/tabledelta.cmd",
              "bin/lib/jvm.flags",
              "tabledelta.jar",
              "docs/install.md",
              "LICENSE");
    }
  }

  private static void assertRunsTheSample(Path home) throws Exception {
    Result result =
        new Command(installed.resolve("samples/customers/run"))
            .with("HOME", home)
            .asOrdinaryUser()
            .run();

    assertThat(result.assertStatus(0).out()).contains("New", "Changed", "Deleted", "Arlington");
    assertThat(result.err()).isEmpty();
  }
}
