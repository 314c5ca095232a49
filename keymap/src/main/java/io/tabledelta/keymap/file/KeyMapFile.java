package io.tabledelta.keymap.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tabledelta.column.Batch;
import io.tabledelta.connectors.output.FileKind;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * An open key map: a hash map, then a description as text, then a trailer. It stays mapped for as
 * long as this object can be reached.
 */
public final class KeyMapFile implements Index {
  public static final int VERSION = 1;

  private static final byte[] MAGIC = FileKind.KEY_MAP_SIGNATURE.getBytes(UTF_8);

  // The trailer. The checksum covers all that is before it. Every version ends with the last two.
  private static final int DESCRIPTION_LENGTH = 0;
  private static final int CHECKSUM = 4;
  private static final int FORMAT = 8;
  private static final int SIGNATURE = 12;
  private static final int TRAILER_BYTES = 20;

  private static final int CHECKSUM_STEP = 1 << 15;

  private final Path path;
  private final BasicFileAttributes opened;
  private final MemorySegment content;
  private final Description description;
  private final Geometry geometry;

  /** The trailer's length and checksum, which any other content would change. */
  private final long seal;

  /** Opens a file for reading only, and checks all of it. */
  public KeyMapFile(Path path) {
    this.path = path;
    try {
      this.opened = Files.readAttributes(path, BasicFileAttributes.class);
      if (!opened.isRegularFile()) {
        throw refusal(path, "is no file");
      }
      try (FileChannel channel = FileChannel.open(path, READ)) {
        this.content = channel.map(MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
      }
      MemorySegment text = checkedDescription(path, content);
      this.seal = readSeal();
      Facets facets = Facets.parse(Memory.bytes(text.address(), (int) text.byteSize()));
      this.description = Description.from(facets);
      this.geometry = Geometry.from(facets);
      if (geometry.end() > text.address() - content.address()) {
        throw refusal(path, "is damaged: it is shorter than it says");
      }
    } catch (IOException e) {
      throw TableDeltaException.reading(path, e);
    } catch (InternalError _) {
      throw overwritten();
    } catch (IllegalArgumentException | DateTimeException e) {
      throw refusal(path, "has a description that cannot be read (" + e.getMessage() + ")");
    }
  }

  private static MemorySegment checkedDescription(Path path, MemorySegment content) {
    long end = content.byteSize() - TRAILER_BYTES;
    if (end < 0
        || !Arrays.equals(Memory.bytes(content.address() + end + SIGNATURE, MAGIC.length), MAGIC)) {
      throw refusal(path, "is no key map, or is cut off");
    }
    ByteBuffer trailer = content.asSlice(end).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    if (trailer.getInt(FORMAT) != VERSION) {
      throw new TableDeltaException(
          "%s is a key map of format version %d, and this release reads version %d. Upgrade tabledelta, or publish it again with this release."
              .formatted(path, trailer.getInt(FORMAT), VERSION));
    }
    int length = trailer.getInt(DESCRIPTION_LENGTH);
    if (trailer.getInt(CHECKSUM) != checksum(content.asSlice(0, end + CHECKSUM))
        || length < 0
        || length > end) {
      throw refusal(path, "is damaged: its checksum is wrong");
    }
    return content.asSlice(end - length, length);
  }

  private static TableDeltaException refusal(Path path, String predicate) {
    return new TableDeltaException(
        "%s %s. Name a file that tabledelta keymap wrote, or publish it again."
            .formatted(path, predicate));
  }

  /** Sums copies, because the JVM would crash if the file were cut under its CRC instruction. */
  private static int checksum(MemorySegment bytes) {
    CRC32C crc = new CRC32C();
    byte[] copy = new byte[CHECKSUM_STEP];
    for (long at = 0; at < bytes.byteSize(); at += CHECKSUM_STEP) {
      int length = (int) Math.min(CHECKSUM_STEP, bytes.byteSize() - at);
      Memory.copy(bytes.address() + at, copy, 0, length);
      crc.update(copy, 0, length);
    }
    return (int) crc.getValue();
  }

  /**
   * Writes a new file, through to the disk.
   *
   * @param entries batches with a column of distinct keys and one of entries
   */
  public static void write(Path file, Description description, List<Batch> entries, Run run)
      throws IOException {
    Facets facets = new Facets();
    description.addTo(facets);
    new MapWriter(entries, description.keys(), run).write(file).addTo(facets);
    byte[] text = facets.toBytes();
    ByteBuffer tail =
        ByteBuffer.allocate(text.length + TRAILER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    tail.put(text).putInt(text.length).putInt(0).putInt(VERSION).put(MAGIC);
    Files.write(file, tail.array(), StandardOpenOption.APPEND);
    try (FileChannel channel = FileChannel.open(file, READ, WRITE);
        Arena arena = Arena.ofConfined()) {
      long covered = channel.size() - TRAILER_BYTES + CHECKSUM;
      int checksum = checksum(channel.map(MapMode.READ_ONLY, 0, covered, arena));
      channel.write(tail.clear().putInt(checksum).flip(), covered);
      channel.force(true);
    }
  }

  public Path path() {
    return path;
  }

  public Description description() {
    return description;
  }

  @Override
  public Probe probe() {
    Probe probe =
        new MappedProbe(
            content.address(), geometry, description.surrogate().type(), this::overwritten);
    return (keys, from, to, entries) -> {
      probe.find(keys, from, to, entries);
      if (readSeal() != seal) {
        throw overwritten();
      }
    };
  }

  private long readSeal() {
    return Memory.getLong(content.address() + content.byteSize() - TRAILER_BYTES);
  }

  private TableDeltaException overwritten() {
    return new TableDeltaException(
        path
            + " was overwritten while it was open. Run again, and replace a key map only by a rename.");
  }

  /**
   * Fails if the file was overwritten in place, as by {@code cp}, which the mapping shows. One that
   * was replaced by a rename, or removed, is still read as it was.
   */
  @Override
  public void verifyUnchanged() {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      if (Objects.equals(now.fileKey(), opened.fileKey())
          && (now.size() != opened.size()
              || !now.lastModifiedTime().equals(opened.lastModifiedTime()))) {
        throw overwritten();
      }
    } catch (IOException _) {
      // It was removed.
    }
  }
}
