package io.tabledelta.cli;

import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * Has the start-up cache take the classes with which a run signs in to PostgreSQL and reads from
 * it. {@link Training} has no server, so they are only loaded.
 */
final class PostgresTraining {
  private static final List<String> ONE_OF_EACH_JAR =
      List.of("org.postgresql.Driver", "io.tabledelta.connectors.jdbc.postgres.PostgresDialect");

  /** Every run pays a little for each cached class, so the driver's rarer parts are left out. */
  private static final Pattern USUAL =
      Pattern.compile(
          "(io/tabledelta/connectors/jdbc/postgres/.*|org/postgresql/([^/]*|(core|copy|geometric|hostchooser|shaded|util)/.*"
              + "|jdbc/(Pg(Conn|Stat|Prep|ResultSet)|T|Field|Query|Resource|S)[^/]*))\\.class");

  private PostgresTraining() {}

  static void run() {
    try (Socket unconnected = new Socket()) {
      unconnected.setTcpNoDelay(true);
      // What SCRAM does with a password.
      SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(new PBEKeySpec(new char[1], new byte[16], 4096, 256));
      for (String member : ONE_OF_EACH_JAR) {
        loadUsualClasses(Class.forName(member));
      }
    } catch (GeneralSecurityException
        | ClassNotFoundException
        | URISyntaxException
        | IOException _) {
      // That costs only the speed of such a run, and the rest of the training is still of use.
    }
  }

  private static void loadUsualClasses(Class<?> member)
      throws IOException, URISyntaxException, ClassNotFoundException {
    File origin = new File(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (JarFile jar = new JarFile(origin)) {
      for (String file :
          jar.stream().map(JarEntry::getName).filter(USUAL.asMatchPredicate()).toList()) {
        Class.forName(file.replace(".class", "").replace('/', '.'), false, member.getClassLoader());
      }
    }
  }
}
