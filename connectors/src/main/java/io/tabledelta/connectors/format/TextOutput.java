package io.tabledelta.connectors.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.error.TableDeltaException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.output.WriterOutputStream;

/** A text file being written: it takes UTF-8, and is packed as its ending says. */
public final class TextOutput implements AutoCloseable {
  private final Path file;
  private final Charset encoding;
  private final OutputStream out;

  public TextOutput(Path file, Charset encoding) {
    this.file = file;
    this.encoding = encoding;
    try {
      OutputStream packed = Compression.of(file).write(Files.newOutputStream(file));
      this.out =
          encoding.equals(UTF_8)
              ? packed
              : WriterOutputStream.builder()
                  .setWriter(new OutputStreamWriter(packed, encoding.newEncoder()))
                  .setCharset(UTF_8)
                  .get();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public void write(TextBuffer text) {
    try {
      text.writeTo(out);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private TableDeltaException failure(IOException cause) {
    return cause instanceof CharacterCodingException
        ? new TableDeltaException(
            "A value has a character that %s lacks. Save the file as UTF-8.".formatted(encoding),
            cause)
        : TableDeltaException.writing(file, cause);
  }
}
