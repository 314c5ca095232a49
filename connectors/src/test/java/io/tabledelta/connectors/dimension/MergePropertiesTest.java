package io.tabledelta.connectors.dimension;

import io.tabledelta.connectors.location.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;

class MergePropertiesTest {
  private final Path folder = Files.createTempDirectory("trials");

  MergePropertiesTest() throws IOException {}

  @AfterProperty
  void removeFiles() throws IOException {
    for (Path file : List.of(folder.resolve("source.csv"), folder.resolve("w.db"), folder)) {
      Files.deleteIfExists(file);
    }
  }

  @Property(tries = 30, seed = "1", shrinking = ShrinkingMode.OFF)
  void loadsMatchTheModel(@ForAll long seed) throws IOException, SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("w.db") + "?synchronous=off";
    MergeTrial.run(
        seed,
        url,
        name -> Tables.destination(url + "#" + name),
        seed % 3 == 0 ? "text" : "date",
        folder);
  }
}
