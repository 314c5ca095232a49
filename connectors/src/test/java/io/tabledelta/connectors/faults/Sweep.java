package io.tabledelta.connectors.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.connectors.faults.Scenario.World;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * Fails the Nth operation for every N, once and from then on. A run must give the right answer, or
 * a clear error and no change; and either way hold nothing afterwards.
 *
 * @param original the files that the site holds before each run
 */
public record Sweep(Path original, Site site) {
  public void allocations(Function<World, List<Long>> work) throws IOException, SQLException {
    sweep(
        work,
        fuse ->
            new World(
                site.folder(),
                size -> {
                  if (fuse.blows("allocate " + size)) {
                    throw new OutOfMemoryError("Unable to allocate");
                  }
                },
                new FailingDisk(Fuse.never()),
                Fuse.never()));
  }

  public void diskOperations(Function<World, List<Long>> work) throws IOException, SQLException {
    sweep(work, fuse -> new World(site.folder(), _ -> {}, new FailingDisk(fuse), Fuse.never()));
  }

  public void databaseCalls(Function<World, List<Long>> work) throws IOException, SQLException {
    sweep(work, fuse -> new World(site.folder(), _ -> {}, new FailingDisk(Fuse.never()), fuse));
  }

  private void sweep(Function<World, List<Long>> work, Function<Fuse, World> failing)
      throws IOException, SQLException {
    reset();
    Map<String, String> before = site.contents();
    List<Long> answer = work.apply(World.sound(site.folder()));
    Map<String, String> after = site.contents();
    long memory = Allocator.usedByAllRuns();
    List<String> faults = new ArrayList<>();
    int failures = 0;
    Map<String, String> now = after;
    for (boolean lasting : new boolean[] {false, true}) {
      for (int first = 0; ; first++) {
        if (!now.equals(before)) {
          reset();
        }
        Fuse fuse = new Fuse(first, lasting);
        Set<String> wrong = new TreeSet<>();
        String message = "";
        try {
          List<Long> counts = work.apply(failing.apply(fuse));
          wrong.addAll(counts.equals(answer) ? List.of() : List.of("counts " + counts));
          wrong.addAll(site.heldResources());
          now = site.contents();
          wrong.addAll(differences(after, now));
        } catch (RuntimeException | OutOfMemoryError e) {
          failures++;
          message = String.valueOf(e.getMessage());
          wrong.addAll(isClear(e) ? List.of() : List.of("unclear: " + e));
          wrong.addAll(site.heldResources());
          now = site.contents();
          wrong.addAll(damage(message, before, after, now));
        }
        if (Allocator.usedByAllRuns() != memory) {
          wrong.add("native memory");
          memory = Allocator.usedByAllRuns();
        }
        if (!wrong.isEmpty()) {
          faults.add(fuse + ": " + wrong + " after \"" + message + "\"");
        }
        if (!fuse.hasBlown()) {
          break;
        }
      }
    }
    assertThat(faults).isEmpty();
    assertThat(failures).isPositive();
  }

  private static boolean isClear(Throwable failure) {
    return failure instanceof OutOfMemoryError
        || (failure instanceof TableDeltaException
            && Stream.of("Input/output error", "disk I/O error", "Out of memory", "read-only")
                .anyMatch(failure.getMessage()::contains)
            && !failure.getMessage().contains("Unexpected"));
  }

  /** What a failure has changed, beyond what its message owns up to. */
  private static List<String> damage(
      String message,
      Map<String, String> before,
      Map<String, String> after,
      Map<String, String> now) {
    List<String> changed = new ArrayList<>(differences(before, now));
    // Only its holder may remove a lock's file, or a database that is still empty.
    changed.removeIf(
        name ->
            name.endsWith(".lock") && now.get(name).isEmpty() && message.contains("Cannot write"));
    changed.removeIf(name -> name.equals("made.db") && now.get(name).equals("[]"));
    // Reports appear one by one, each of them whole.
    changed.removeIf(
        name -> name.startsWith("report") && Objects.equals(now.get(name), after.get(name)));
    if (message.contains("itself was committed") || message.contains("The dimension keeps")) {
      changed.removeIf(
          name -> !name.startsWith("out") && Objects.equals(now.get(name), after.get(name)));
    }
    if (message.contains("could not be put back")) {
      changed.removeIf(name -> !before.containsKey(name) || now.containsValue(before.get(name)));
    }
    return changed;
  }

  private static List<String> differences(Map<String, String> expected, Map<String, String> found) {
    return Stream.concat(expected.keySet().stream(), found.keySet().stream())
        .filter(name -> !Objects.equals(expected.get(name), found.get(name)))
        .toList();
  }

  private void reset() throws IOException {
    FileUtils.cleanDirectory(site.folder().toFile());
    PathUtils.copyDirectory(original, site.folder());
  }
}
