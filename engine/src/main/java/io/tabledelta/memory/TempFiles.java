package io.tabledelta.memory;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tabledelta.error.TableDeltaException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Temporary files that only their owner can read, and that cannot outlive the process. */
public final class TempFiles {
  private TempFiles() {}

  public static Path systemDirectory() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  /** On Unix the file loses its name at once; Windows removes it when it is closed. */
  public static FileChannel open(Path directory) {
    try {
      return FileChannel.open(
          Files.createTempFile(directory, "tabledelta", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(directory, e);
    }
  }

  public static TableDeltaException failure(Path directory, IOException cause) {
    String message =
        TableDeltaException.writing("a temporary file in " + directory, cause).getMessage();
    return new TableDeltaException(message + " (--temp-dir names another folder.)", cause);
  }
}
