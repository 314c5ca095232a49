package io.tabledelta.connectors.faults;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/** Copies from a mapping that was cut, in fully compiled code, and prints each fault it catches. */
final class CopyAcrossCut {
  private static final int CUT = 1 << 16;
  private static final int LENGTH = 1024;

  private CopyAcrossCut() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path file = Files.write(Path.of(arguments[0]), new byte[2 * CUT]);
    try (FileChannel channel = FileChannel.open(file, READ, WRITE);
        Arena arena = Arena.ofShared();
        Allocator allocator = new Allocator()) {
      long start = channel.map(FileChannel.MapMode.READ_ONLY, 0, 2L * CUT, arena).address();
      long block = allocator.allocate(LENGTH).address();
      channel.truncate(CUT);
      copy(start, from -> Memory.copy(from, block, LENGTH));
      copy(start, from -> Memory.bytes(from, LENGTH));
    }
  }

  private static void copy(long start, LongConsumer copier) throws InterruptedException {
    for (int i = 0; i < 100_000; i++) {
      copier.accept(start);
    }
    try {
      copier.accept(start + CUT - LENGTH / 2);
      // The fault may surface a little later.
      Thread.sleep(10);
    } catch (InternalError _) {
      System.out.println("caught");
    }
  }
}
