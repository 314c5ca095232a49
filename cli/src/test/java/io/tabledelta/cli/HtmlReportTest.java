package io.tabledelta.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The HTML report in a real browser, worked by keyboard alone. */
@Tag("slow")
class HtmlReportTest {
  private static final String ENTER = "\uE007";
  private static final String RIGHT = "\uE014";
  private static final String KEYS = ".rows td.key";

  @AutoClose private static Browser browser;
  @TempDir Path folder;

  @BeforeAll
  static void startBrowser() throws IOException {
    browser = new Browser();
  }

  private void openDiff(String older, String newer) throws IOException {
    Path oldFile = Files.writeString(folder.resolve("old.csv"), older);
    Path newFile = Files.writeString(folder.resolve("new.csv"), newer);
    Path page = folder.resolve("report.html");
    Outcome.of("diff", oldFile, newFile, "-k", "id", "--report", page);
    browser.open(page);
  }

  @Test
  void rowsAreMarkedSortedFilteredAndSearched() throws IOException {
    openDiff(
        "id,street,n\n1,12 Mill Lane,9\n2,High Road,-20\n3,Elm Way,5\n4,Gone,0\n",
        "id,street,n\n1,12 Mill Lanes,10\n2,High Road,-3\n3,Oak Way,5\n5,Fresh,0\n");
    assertThat(browser.texts(".counts b")).containsExactly("1", "3", "0", "1", "0");
    assertThat(browser.texts("td:nth-child(2) mark")).containsExactly("s", "Elm", "Oak");

    browser.type(".rows th:nth-child(3) button", ENTER);
    assertThat(browser.texts(KEYS)).containsExactly("2", "3", "1");
    browser.type(".rows th:nth-child(3) button", ENTER);
    assertThat(browser.texts(KEYS)).containsExactly("1", "3", "2");
    browser.type(".rows select", "Changed in n");
    assertThat(browser.texts(KEYS)).containsExactly("1", "2");
    browser.type("[aria-label='Filter street']", "high");
    assertThat(browser.texts(KEYS)).containsExactly("2");

    browser.type("[aria-selected=true]", RIGHT);
    assertThat(browser.texts(KEYS)).containsExactly("4");
    browser.type("[aria-selected=true]", "/nowhere");
    assertThat(browser.texts("[role=status]")).containsExactly("No rows found.");
  }

  @Test
  void theThemeSwitches() throws IOException {
    openDiff("id\n1\n", "id\n1\n");
    String background = "getComputedStyle(document.body).backgroundColor";
    String before = browser.evaluate(background).asText();

    browser.type("#theme", ENTER);

    assertThat(browser.evaluate(background).asText()).isNotEqualTo(before);
  }

  @Test
  void markupInValuesAndNamesStaysText() throws IOException {
    String markup = "</script><!--<script>document.title=1</script><img src=x>\\";
    openDiff("id,<img src=y>\n1,a\n", "id,<img src=y>\n1," + markup + "\n");

    assertThat(browser.texts("img")).isEmpty();
    assertThat(browser.texts("ins")).containsExactly(markup);
    assertThat(browser.texts(".rows th button")).containsExactly("id", "<img src=y>");
    assertThat(browser.evaluate("document.title").asText()).startsWith("old.csv vs new.csv");
  }

  @Test
  void manyRowsAreCappedBesideExactCounts() throws IOException {
    openDiff(rows("was"), rows("now"));
    assertThat(browser.texts("[role=status]").getFirst())
        .contains("Rows 1–100 of 50,000", "first 50,000 of 60,000");

    browser.type(".next", ENTER);
    assertThat(browser.texts(KEYS)).startsWith("100").hasSize(100);
    browser.type(".search", "was49999");
    assertThat(browser.texts(KEYS)).containsExactly("49999");
  }

  private static String rows(String word) {
    return IntStream.range(0, 60_000)
        .mapToObj(row -> row + "," + word + row + "\n")
        .collect(Collectors.joining("", "id,word\n", ""));
  }

  @Test
  void theOverviewLeadsToEachTable() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "id\n1\n");
    Files.writeString(folder.resolve("b.csv"), "id\n1\n7\n");
    String job = "{defaults: {key: id, old: a.csv}, tables: [{new: a.csv}, {new: b.csv}]}";
    Path page = folder.resolve("job.html");
    Outcome.of("run", Files.writeString(folder.resolve("job.yaml"), job), "--report", page);
    browser.open(page);

    browser.type("a[href='#table-1']", ENTER);
    browser.evaluate(
        "new Promise(done => setTimeout(() => requestAnimationFrame(() => setTimeout(done))))");

    assertThat(browser.texts("details[open] td.key")).containsExactly("7");
  }
}
