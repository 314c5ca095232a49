package io.tabledelta.lake.storage;

import io.tabledelta.connectors.format.Disk;
import io.tabledelta.connectors.location.Location;
import io.tabledelta.error.CancelledException;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import java.io.IOException;
import java.net.URL;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds files on disk and in object storage, and writes them there. */
public final class Storage {
  /** A request mostly waits, so there are more of them than cores. */
  public static final int REQUESTS_AT_ONCE = 8;

  /** Storage as the environment describes it. */
  public static final Storage USUAL = new Storage(Map.of());

  private static final Pattern URL = Pattern.compile("(?s)(\\w[\\w+.-]+://[^/]*)(.*)");

  private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//(?=/))?(/(?=[A-Za-z]:))?");

  private final Map<String, String> settings;
  private final Map<String, ObjectFileSystem> buckets = new ConcurrentHashMap<>();

  /** With endpoints and keys under the names that Iceberg's catalogs give them. */
  public Storage(Map<String, String> settings) {
    this.settings = settings;
  }

  /** The file at a path or URL, which is not escaped, just as the formats' logs have it. */
  public Path path(String location) {
    Matcher url = URL.matcher(location);
    if (location.startsWith("file:") || !url.matches()) {
      return Path.of(FILE_SCHEME.matcher(location).replaceFirst(""));
    }
    if (!Location.isObject(url.group(1))) {
      throw new TableDeltaException(
          "A table's files lie under %s:, but only local files, s3: and abfss: can be reached."
              .formatted(location.substring(0, location.indexOf(':'))));
    }
    return buckets
        .computeIfAbsent(url.group(1), bucket -> new ObjectFileSystem(bucket, settings))
        .getPath("/" + url.group(2));
  }

  /** What a folder holds, in order; nothing if it is missing. */
  public static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.sorted().toList();
    } catch (NoSuchFileException _) {
      return List.of();
    }
  }

  /** Makes a file appear whole. Returns false, and changes nothing, if there is one already. */
  public static boolean create(Path file, byte[] bytes) throws IOException {
    if (file instanceof ObjectPath object) {
      // The SDK repeats a request whose answer was lost, and may then meet its own first try.
      return object.bucket().put(object.key(), bytes, false)
          || Arrays.equals(bytes, Files.readAllBytes(file));
    }
    Path draft = draftOf(file, bytes);
    try {
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException _) {
      return false;
    } finally {
      delete(draft);
    }
    syncFolderOf(file);
    return true;
  }

  /** Makes a file appear whole, in place of any other. */
  public static void replace(Path file, byte[] bytes) throws IOException {
    if (file instanceof ObjectPath object) {
      object.bucket().put(object.key(), bytes, true);
    } else {
      Files.move(draftOf(file, bytes), file, StandardCopyOption.ATOMIC_MOVE);
      // Hadoop keeps a checksum beside a local file, and refuses a file that no longer has it.
      delete(file.resolveSibling("." + file.getFileName() + ".crc"));
      syncFolderOf(file);
    }
  }

  private static Path draftOf(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(file.resolveSibling(""));
    Path draft = Files.write(file.resolveSibling(temporaryName()), bytes);
    sync(draft);
    return draft;
  }

  private static String temporaryName() {
    return ".tabledelta-" + UUID.randomUUID();
  }

  /** Where to write a file that no log names yet, before it is {@linkplain #publish published}. */
  public static Path draftOf(Path file, Run run) throws IOException {
    if (file instanceof ObjectPath) {
      return Files.createTempFile(run.tempDirectory(), "tabledelta-", ".parquet");
    }
    Files.createDirectories(file.resolveSibling(""));
    return file;
  }

  /** Makes a draft durable as the file. */
  public static void publish(Path draft, Path file) throws IOException {
    if (file instanceof ObjectPath object) {
      object.bucket().upload(object.key(), draft);
      delete(draft);
    } else {
      sync(file);
      syncFolderOf(file);
    }
  }

  private static void sync(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }

  private static void syncFolderOf(Path file) {
    Disk.syncFolder(file.resolveSibling(""));
  }

  /** Deletes a file that no log names, so that it does no harm if it stays. */
  public static void delete(Path file) {
    try {
      if (file instanceof ObjectPath object) {
        object.bucket().delete(object.key());
      } else {
        Files.deleteIfExists(file);
      }
    } catch (IOException | CancelledException _) {
      // The formats' own clean-up finds it.
    }
  }

  /** Refuses a store that would let one commit overwrite another. Some ignore the condition. */
  public static void requireConditionalWrites(Path folder) {
    if (!(folder.resolve(temporaryName()) instanceof ObjectPath probe)) {
      return;
    }
    boolean isWritable = false;
    try {
      isWritable = probe.bucket().put(probe.key(), new byte[1], true);
      if (!probe.bucket().put(probe.key(), new byte[1], false)) {
        return;
      }
    } catch (IOException e) {
      if (!isWritable) {
        throw TableDeltaException.writing(folder, e);
      }
    } finally {
      delete(probe);
    }
    throw new TableDeltaException(
        folder
            + " is in a store that does not honour conditional writes (If-None-Match), so one commit"
            + " could overwrite another. Upgrade the store, or load the table through a catalog.");
  }
}
