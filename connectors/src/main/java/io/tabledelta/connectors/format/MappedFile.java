package io.tabledelta.connectors.format;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * A file's bytes in memory. A mapping shows later overwrites, and reading past the end of a file
 * that was cut throws {@link InternalError}; so check {@link #verifyUnchanged} before trusting it.
 */
public final class MappedFile implements AutoCloseable {
  private final Arena arena;
  private final MemorySegment bytes;
  private final @Nullable Path path;
  private final @Nullable BasicFileAttributes attributes;

  @SuppressWarnings("MustBeClosedChecker") // This owns the arena.
  private MappedFile(
      FileChannel channel, @Nullable Path path, @Nullable BasicFileAttributes attributes)
      throws IOException {
    this.arena = Arena.ofShared();
    this.bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
    this.path = path;
    this.attributes = attributes;
  }

  public static MappedFile of(Path file, Run run) {
    try (FileChannel channel = FileChannel.open(file)) {
      MappedFile mapped =
          new MappedFile(channel, file, Files.readAttributes(file, BasicFileAttributes.class));
      run.watch(mapped::verifyUnchanged);
      return mapped;
    } catch (IOException e) {
      throw TableDeltaException.reading(file, e);
    }
  }

  /** Maps a temporary file that nobody else can change. */
  static MappedFile of(FileChannel temporary) throws IOException {
    return new MappedFile(temporary, null, null);
  }

  public long address() {
    return bytes.address();
  }

  public long size() {
    return bytes.byteSize();
  }

  public MemorySegment segment() {
    return bytes;
  }

  public void verifyUnchanged() {
    if (path == null || attributes == null) {
      return;
    }
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      if (now.size() != size() || !now.lastModifiedTime().equals(attributes.lastModifiedTime())) {
        throw new TableDeltaException(
            path + " changed while it was being read. Run again once it is complete.");
      }
    } catch (IOException e) {
      throw TableDeltaException.reading(path, e);
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}
