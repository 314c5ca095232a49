package io.tabledelta.connectors.jdbc.sql;

import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds passwords in the forms that JDBC URLs, and connection strings inside queries, give them.
 */
public final class Passwords {
  private static final String HIDDEN = "***";
  private static final String SETTING =
      "(?:pass(?:word|wd|phrase)?\\d?|pwd|secret|token|key)\\s*=\\s*";

  /** As in {@code dblink('host=h password=secret', …)}, which a driver's message may quote. */
  private static final Pattern IN_QUERY =
      Pattern.compile("(?i)[\\s;'\"](?:password|pwd)=(?![{*])([^\\s;'\"]+)");

  /** In each, group 1 is the secret. A # ends one only where the rest may name a table. */
  private static final List<Pattern> SECRETS =
      Stream.of(
              "[;:]\\s*\\w*" + SETTING + "(\\{(?:[^}]|}})*+}?|[^;\\n]+?(?=;|#[^#;\\n]*$|$))",
              "[?&][\\w.]*" + SETTING + "([^&\\n]+?(?=&|#[^#&\\n]*$|$))",
              "[(,]\\w*password=([^,)\\n]+)",
              IN_QUERY.pattern(),
              "://[^/:@;?\\s]*:(?!\\d+[/;?,#])([^\\n]+)@",
              "jdbc:oracle:\\w+:[^/@\\s]+/(\"[^\"]*\"|[^@\\s]+)@")
          .map(secret -> Pattern.compile(secret, Pattern.CASE_INSENSITIVE | Pattern.MULTILINE))
          .toList();

  /** Shorter secrets are hidden only as whole words, or no message could be read. */
  private static final int DISTINCTIVE_LENGTH = 6;

  private Passwords() {}

  public static String redact(String text) {
    String redacted = text;
    for (Pattern pattern : SECRETS) {
      redacted = pattern.matcher(redacted).replaceAll(Passwords::hide);
    }
    return redacted;
  }

  private static String hide(MatchResult match) {
    String whole = match.group();
    return Matcher.quoteReplacement(
        whole.substring(0, match.start(1) - match.start())
            + HIDDEN
            + whole.substring(match.end(1) - match.start()));
  }

  /** Hides any password in a driver's message, which may quote those of {@code url} alone. */
  static String redact(String message, String url) {
    String redacted = message;
    for (Pattern pattern : SECRETS) {
      // The # ends the URL, so that any other belongs to a password.
      for (MatchResult match : pattern.matcher(url + "#").results().toList()) {
        String secret = Pattern.quote(match.group(1));
        boolean distinctive = match.group(1).length() >= DISTINCTIVE_LENGTH;
        redacted =
            redacted.replaceAll(distinctive ? secret : "(?<!\\w)" + secret + "(?!\\w)", HIDDEN);
      }
    }
    return IN_QUERY.matcher(redacted).replaceAll(Passwords::hide);
  }

  /** Connection settings that hold the password in an environment variable, if it is set. */
  public static Properties fromEnvironment(String variable, String url) {
    Properties settings = new Properties();
    String password = System.getenv(variable);
    if (password != null && !url.toLowerCase(Locale.ROOT).contains("password=")) {
      settings.setProperty("password", password);
    }
    return settings;
  }
}
