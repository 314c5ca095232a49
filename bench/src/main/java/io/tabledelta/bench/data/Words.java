package io.tabledelta.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Locale;

/** What generated text is made of. */
final class Words {
  static final byte[][] GIVEN_NAMES =
      list(
          """
          James|Maria|John|Anna|David|Sarah|Wei|Emma|Ahmed|Laura|Daniel|Sofia|Thomas|Olivia|José|\
          Priya|Peter|Fatima|Lucas|Elena|Mark|Yuki|Paul|Chloé|Ivan|Grace|Omar|Nina|Henry|Aisha|\
          Jürgen|Clara|Samuel|Ingrid|Mateo|Hannah|Kofi|Alice|Viktor|Zoë|Arjun|Julia|Oscar|Mei|\
          Łukasz|Ruth|Felix|Amara|Søren|Irene|Tariq|Paula|Hugo|Noor|Диана|Leon|Vera|Ravi|Edith|明""");
  static final byte[][] FAMILY_NAMES =
      list(
          """
          Smith|Garcia|Wang|Johnson|Müller|Brown|Kim|Silva|Jones|Patel|Miller|Rossi|Davis|Nguyen|\
          Wilson|Martin|Khan|Taylor|Novak|Anderson|López|Thomas|Sato|Moore|Jansen|Clark|Dubois|\
          Lewis|O'Brien|Walker|Hansen|Young|Kowalski|Allen|Cohen|Wright|Okafor|Scott|Yılmaz|Green|\
          Baker|Petrov|Adams|Nelson|Costa|Hill|Larsson|Campbell|Singh|Mitchell|Weber|Roberts|Diaz|\
          Carter|Nielsen|Phillips|Moreau|Evans|Turner|Horvat|Parker|Mensah|Collins|Иванов|田中""");
  static final byte[][] NON_LATIN =
      list("Москва|улица|Київ|проспект|東京都|港区|北京市|서울특별시|Αθήνα|القاهرة");
  static final byte[][] MAILBOXES = mailboxes(GIVEN_NAMES, FAMILY_NAMES);
  static final byte[][] DOMAINS =
      list("example.com|mail.example.org|post.example.net|office.example");
  static final byte[][] STREETS =
      list(
          """
          Main|High|Park|Oak|Church|Station|Maple|Mill|Lake|Hill|Cedar|Market|Bridge|River|Elm|\
          King|Queen|School|Garden|Forest|Spring|North|Harbour|Castle|Meadow|Sunset|Union|Canal""");
  static final byte[][] STREET_KINDS = list("Street|Road|Avenue|Lane|Drive|Boulevard|Court|Square");
  static final byte[][] UNITS = list(", Apt |, Unit |, Suite ");
  static final byte[][] CITIES =
      list(
          """
          London|New York|Berlin|Paris|Madrid|Toronto|Sydney|Chicago|São Paulo|Mumbai|Rome|Dublin|\
          Vienna|Seattle|Zürich|Lisbon|Oslo|Austin|Warsaw|Boston|Milan|Lagos|Denver|Prague|Lyon|\
          Montréal|Seoul|Leeds|Hamburg|Nairobi|Kraków|Osaka|Porto|Atlanta|Malmö|Perth|Cairo|東京|\
          "Washington, D.C."|Auckland|Helsinki|Bogotá|Glasgow|Valencia|Antwerp|Αθήνα|Pune|Lima""");
  static final byte[][] COUNTRIES =
      list(
          """
          United States|United Kingdom|Germany|France|Spain|Canada|Australia|Brazil|India|Italy|\
          Ireland|Austria|Switzerland|Portugal|Norway|Poland|Nigeria|Czechia|South Korea|Kenya|\
          Japan|Sweden|Egypt|New Zealand|Finland|Colombia|Belgium|Greece""");
  static final byte[][] REGIONS =
      list("US|GB|DE|FR|ES|CA|AU|BR|IN|IT|IE|AT|CH|PT|NO|PL|NG|CZ|KR|KE|JP|SE|EG|NZ|FI|CO|BE|GR");
  static final byte[][] SEGMENTS = list("retail|business|premium|student|partner|public");
  static final byte[][] PROSE =
      list(
          """
          the|order|was|and|customer|to|delivery|asked|for|a|refund,|called|about|invoice|on|late|\
          again,|""urgent""|parcel|with|new|address.|said|""thanks""|café|replaced|5"" disk|after|\
          follow-up.
          |credit|approved;|naïve|warehouse|€20|returned""");
  static final byte[][] BOOLEANS = list("true|false");
  static final byte[][] CAPITAL_BOOLEANS = list("TRUE|FALSE");

  private Words() {}

  private static byte[][] list(String words) {
    return Arrays.stream(words.split("\\|", -1))
        .map(word -> word.getBytes(UTF_8))
        .toArray(byte[][]::new);
  }

  private static byte[][] mailboxes(byte[][]... names) {
    return Arrays.stream(names)
        .flatMap(Arrays::stream)
        .map(name -> new String(name, UTF_8).toLowerCase(Locale.ROOT))
        .filter(name -> name.matches("[a-z]+"))
        .map(name -> name.getBytes(UTF_8))
        .toArray(byte[][]::new);
  }
}
