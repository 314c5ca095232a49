package io.tabledelta.connectors.destination;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tabledelta.error.CancelledException;
import io.tabledelta.spi.Workers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Keeps other loads, in any process, from a file. The lock is on a file of its own, since the
 * table's is replaced. Its holder removes it at the end and then writes a byte to it, which tells
 * whoever was waiting on it to start again.
 */
final class LoadLock implements AutoCloseable {
  /** A process holds its locks as a whole, and loses one when it closes any channel to the file. */
  private static final Set<Path> HELD_HERE = new HashSet<>();

  private final Path path;
  private final FileChannel channel;

  /** Waits for the lock. */
  LoadLock(Path path) throws IOException {
    this.path = path;
    try {
      awaitThisProcess(path);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CancelledException();
    }
    try {
      this.channel = awaitOthers(path);
    } catch (IOException | RuntimeException | Error e) {
      leave(path);
      Workers.checkCancelled();
      throw e;
    }
  }

  private static void awaitThisProcess(Path path) throws InterruptedException {
    synchronized (HELD_HERE) {
      while (!HELD_HERE.add(path)) {
        HELD_HERE.wait();
      }
    }
  }

  private static void leave(Path path) {
    synchronized (HELD_HERE) {
      HELD_HERE.remove(path);
      HELD_HERE.notifyAll();
    }
  }

  private static FileChannel awaitOthers(Path path) throws IOException {
    while (true) {
      FileChannel channel = FileChannel.open(path, CREATE, WRITE);
      boolean held = false;
      try {
        channel.lock();
        held = channel.size() == 0;
        if (held) {
          return channel;
        }
      } finally {
        if (!held) {
          channel.close();
        }
      }
    }
  }

  @Override
  public void close() {
    // An interrupt would close the channel before the byte is written.
    boolean interrupted = Thread.interrupted();
    try (channel) {
      Files.delete(path);
      channel.write(ByteBuffer.allocate(1));
    } catch (IOException _) {
      // A lock file that stays does no harm: the next load takes it over.
    } finally {
      leave(path);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
