package io.tabledelta.connectors.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.TempFiles;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/**
 * A text file as UTF-8 bytes in memory, not yet validated. A plain file is mapped where it lies;
 * standard input, an archive or another encoding is first copied to a temporary file.
 *
 * @param start the address of the first byte after any byte-order mark
 * @param encoding how the file itself is encoded
 */
public record TextFile(
    String name, MappedFile mapped, long start, Charset encoding, boolean hasByteOrderMark)
    implements AutoCloseable {

  /** The path that stands for standard input. */
  public static final Path STANDARD_INPUT = Path.of("-");

  private static final int COPY_BYTES = 1 << 18;

  public static String name(Path file) {
    return file.equals(STANDARD_INPUT) ? "standard input" : file.toString();
  }

  public static TextFile open(Path file, Charset assumed, Run run) {
    Compression compression = Compression.of(file);
    boolean isStandardInput = file.equals(STANDARD_INPUT);
    try (InputStream raw = isStandardInput ? System.in : Files.newInputStream(file);
        BOMInputStream in =
            BOMInputStream.builder()
                .setInputStream(compression.read(raw))
                .setByteOrderMarks(
                    ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
      ByteOrderMark mark = in.getBOM();
      Charset encoding = mark == null ? assumed : Charset.forName(mark.getCharsetName());
      boolean isUtf8 = encoding.equals(UTF_8);
      boolean inPlace =
          isUtf8
              && compression == Compression.NONE
              && !isStandardInput
              && Files.isRegularFile(file);
      MappedFile mapped =
          inPlace ? MappedFile.of(file) : copy(isUtf8 ? in : toUtf8(in, encoding), run);
      long start = mapped.address() + (inPlace && mark != null ? mark.length() : 0);
      return new TextFile(name(file), mapped, start, encoding, mark != null);
    } catch (CharacterCodingException e) {
      throw new TableDeltaException(
          name(file) + " is not valid text in its encoding. Name the right one with --encoding.",
          e);
    } catch (IOException e) {
      throw compression.failure(name(file), e);
    }
  }

  private static InputStream toUtf8(InputStream in, Charset encoding) throws IOException {
    Reader text = new InputStreamReader(in, encoding.newDecoder());
    return ReaderInputStream.builder().setReader(text).setCharset(UTF_8).get();
  }

  private static MappedFile copy(InputStream in, Run run) throws IOException {
    try (FileChannel copy = TempFiles.open(run.tempDirectory())) {
      byte[] buffer = new byte[COPY_BYTES];
      for (int length; (length = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
        Workers.checkCancelled();
        write(ByteBuffer.wrap(buffer, 0, length), copy, run);
      }
      return MappedFile.of(copy);
    }
  }

  private static void write(ByteBuffer bytes, FileChannel copy, Run run) {
    try {
      while (bytes.hasRemaining()) {
        copy.write(bytes);
      }
    } catch (IOException e) {
      throw TempFiles.failure(run.tempDirectory(), e);
    }
  }

  public long end() {
    return mapped.address() + mapped.size();
  }

  @Override
  public void close() {
    mapped.close();
  }
}
