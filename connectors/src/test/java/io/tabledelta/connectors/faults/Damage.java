package io.tabledelta.connectors.faults;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Random;

/** What another program may do to a file in place. */
public enum Damage {
  EMPTIED,
  HALVED,
  SCRAMBLED,
  PEPPERED;

  public void apply(Path file) {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      switch (this) {
        case EMPTIED -> channel.truncate(0);
        case HALVED -> channel.truncate(channel.size() / 2);
        case SCRAMBLED -> {
          byte[] noise = new byte[(int) channel.size()];
          new Random(1).nextBytes(noise);
          channel.write(ByteBuffer.wrap(noise));
        }
        case PEPPERED -> {
          for (int at = 300; at < channel.size() - 300; at += 101) {
            channel.write(ByteBuffer.wrap(new byte[] {(byte) at}), at);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
