package io.tabledelta.connectors.jdbc.mariadb;

import static java.util.Objects.requireNonNull;

import io.tabledelta.connectors.jdbc.sql.Passwords;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** Opens the URLs of MariaDB and of MySQL, both through MariaDB's driver. */
final class Connections {
  private static final String MYSQL = "jdbc:mysql:";
  private static final String EXACT =
      "tinyInt1isBit=false&yearIsDateType=false&useAffectedRows=false&allowMultiQueries=false";
  private static final Pattern PREFERRED = Pattern.compile("(?i)(?<=[?&])sslMode=preferred(&|$)");
  private static final Pattern MODE = Pattern.compile("(?i)[?&](sslMode|useSsl)=");

  /** Settings that ask for a safe connection, and that the driver ignores unless it has a mode. */
  private static final Pattern WISH =
      Pattern.compile(
          "(?i)[?&](serverSslCert=|trust\\w*Store\\w*=|(requireSsl|verifyServerCertificate)=true)");

  private Connections() {}

  static Connection open(String url) throws SQLException {
    if (!url.startsWith(MYSQL)) {
      return connect(url);
    }
    String own = "jdbc:mariadb:" + PREFERRED.matcher(url.substring(MYSQL.length())).replaceAll("");
    if (MODE.matcher(own).find()) {
      return connect(own);
    }
    return WISH.matcher(own).find()
        ? connect(with(own, "sslMode=verify-ca"))
        : encryptIfOffered(own);
  }

  /** MySQL's default, which this driver lacks, and without which a first sign-in there fails. */
  private static Connection encryptIfOffered(String url) throws SQLException {
    try {
      return connect(with(url, "sslMode=trust"));
    } catch (SQLException e) {
      if (String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
        return connect(url);
      }
      throw e;
    }
  }

  private static Connection connect(String url) throws SQLException {
    try {
      return requireNonNull(
          new org.mariadb.jdbc.Driver()
              .connect(with(url, EXACT), Passwords.fromEnvironment("MYSQL_PWD", url)));
    } catch (IndexOutOfBoundsException e) {
      throw new SQLException("the URL is malformed", e);
    } catch (SQLException e) {
      if (String.valueOf(e.getMessage()).contains("RSA public key is not available")) {
        throw new SQLException(
            "the server takes this password only encrypted. Add sslMode=trust or serverRsaPublicKeyFile=FILE to the URL",
            e);
      }
      throw e;
    }
  }

  /** Of two settings in a URL the last counts, so these cannot be overridden. */
  private static String with(String url, String settings) {
    return url + (url.contains("?") ? "&" : "?") + settings;
  }
}
