package io.tabledelta.connectors.faults;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Gives each kind of diff and merge every {@link Sweep}. */
@Tag("slow")
class EveryFailureTest {
  @TempDir static Path original;
  @TempDir Path folder;

  @BeforeAll
  static void prepare() throws IOException {
    Scenario.prepare(original);
  }

  @ParameterizedTest
  @EnumSource
  void allocation(Scenario scenario) throws IOException, SQLException {
    new Sweep(original, new Site(folder)).allocations(scenario::run);
  }

  @ParameterizedTest
  @EnumSource
  void diskOperation(Scenario scenario) throws IOException, SQLException {
    new Sweep(original, new Site(folder)).diskOperations(scenario::run);
  }

  @ParameterizedTest
  @EnumSource(names = ".*DATABASE", mode = EnumSource.Mode.MATCH_ALL)
  void databaseCall(Scenario scenario) throws IOException, SQLException {
    new Sweep(original, new Site(folder)).databaseCalls(scenario::run);
  }
}
