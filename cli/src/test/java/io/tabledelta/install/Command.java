package io.tabledelta.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program run as a user would run it, with none of this JVM's Java settings. */
public final class Command {
  public record Result(int status, String out, String err) {
    public Result assertStatus(int expected) {
      assertThat(status).as("exit status, after%n%s%s", out, err).isEqualTo(expected);
      return this;
    }
  }

  private final ProcessBuilder builder;

  public Command(Object... words) {
    builder = new ProcessBuilder(Arrays.stream(words).map(Object::toString).toList());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("TABLEDELTA_.*|.*JAVA.*OPTIONS|XDG_CACHE_HOME"));
    with("JAVA_HOME", System.getProperty("java.home"));
  }

  public Command in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Command with(String variable, Object value) {
    builder.environment().put(variable, value.toString());
    return this;
  }

  /** Root may write anywhere, so under root this runs as "nobody". */
  Command asOrdinaryUser() {
    if (System.getProperty("user.name").equals("root")) {
      List<String> nobody = List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
      builder.command(Stream.concat(nobody.stream(), builder.command().stream()).toList());
    }
    return this;
  }

  public Result run() throws IOException, InterruptedException {
    Path out = Files.createTempFile("command", ".out");
    Path err = Files.createTempFile("command", ".err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("%s ends", builder.command()).isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }
}
