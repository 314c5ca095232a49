package io.tabledelta.cli;

import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.value.Texts;
import java.lang.reflect.Field;
import java.security.SecureRandom;
import java.util.List;

/**
 * Sets up, on a core that is still idle, the parts of the JDK that most commands go on to use and
 * that the start-up cache cannot hold. Only speed depends on it: what fails here is reported where
 * it is needed.
 */
final class HeadStart {
  private static final List<Class<?>> OPTIONS =
      List.of(
          DiffCommand.class,
          TableCommand.class,
          OutputOptions.class,
          ReportOptions.class,
          HistoryOptions.class,
          RoleOptions.class);

  private HeadStart() {}

  static void start() {
    try {
      if (Runtime.getRuntime().availableProcessors() > 1) {
        Thread.ofPlatform().daemon().uncaughtExceptionHandler((_, _) -> {}).start(HeadStart::run);
      }
    } catch (OutOfMemoryError _) {
      // No thread is to be had.
    }
  }

  static void run() {
    // Each kind of annotation has a class made for it.
    for (Class<?> options : OPTIONS) {
      for (Field field : options.getDeclaredFields()) {
        var _ = field.getAnnotations();
      }
    }
    var _ = Texts.compose("é");
    var _ = new SecureRandom().nextLong();
    // So has the equality of records.
    var _ = ColumnType.TEXT.equals(ColumnType.UNTYPED);
    // To exit, the JVM looks for a logger in every jar.
    var _ = System.getLogger(Runtime.class.getName()).isLoggable(System.Logger.Level.DEBUG);
    try (Allocator allocator = new Allocator()) {
      var _ = allocator.budget();
    }
  }
}
