package io.tabledelta.error;

import java.io.IOException;
import java.io.Serializable;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A failure for a person to read. Its message gives the place, the cause and the remedy. */
public class TableDeltaException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private @Nullable Quotation quotation;

  /** A part of a message that may show a table's values, and what stands for it under a mask. */
  public record Quotation(String text, String standIn) implements Serializable {}

  public TableDeltaException(String message) {
    super(message);
  }

  public TableDeltaException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Marks a part of the message that may show values, for a thrower that knows of no masks. */
  public final TableDeltaException quoting(String text, String standIn) {
    quotation = new Quotation(text, standIn);
    return this;
  }

  public final @Nullable Quotation quotation() {
    return quotation;
  }

  /** What a person is told of any failure. */
  public static String describe(Throwable failure) {
    return switch (failure) {
      case TableDeltaException known -> String.valueOf(known.getMessage());
      case OutOfMemoryError _ ->
          "Out of memory. Lower --memory, or raise Java's heap, as with TABLEDELTA_OPTS=-Xmx8g.";
      case InternalError _ ->
          "An input file was cut while it was being read. Run again once it is complete.";
      default ->
          "Unexpected failure: " + failure + ". Please report it, with the output of --debug.";
    };
  }

  public static TableDeltaException reading(Object file, IOException cause) {
    return of("Cannot read " + file, cause);
  }

  public static TableDeltaException writing(Object file, IOException cause) {
    return of("Cannot write " + file, cause);
  }

  private static TableDeltaException of(String problem, IOException cause) {
    return cause instanceof ClosedByInterruptException
        ? new CancelledException()
        : new TableDeltaException(problem + ": " + explain(cause), cause);
  }

  private static String explain(IOException cause) {
    return switch (cause) {
      case NoSuchFileException _ -> "there is no such file or folder. Check the path.";
      case AccessDeniedException _ -> "permission denied. Check its owner and permissions.";
      case FileSystemException e when e.getReason() != null -> e.getReason() + ". Check the path.";
      default -> cause.getMessage() == null ? cause.toString() : cause.getMessage();
    };
  }
}
