package io.tabledelta.connectors.excel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import io.tabledelta.error.TableDeltaException;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Locale;
import java.util.Scanner;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/** A workbook's zip archive, checked, and what the library does not tell of it or read in it. */
final class Archive {
  private static final long EXPANSION = 200;
  private static final long ALWAYS_ALLOWED = 32 << 20;
  private static final String STRICT = "http://purl.oclc.org/ooxml/officeDocument/relationships";
  private static final String USUAL =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  /** Compiled, since a pattern of plain text is found by skipping, which pays for a long one. */
  private static final Pattern STRICT_NAME = Pattern.compile(STRICT, Pattern.LITERAL);

  private static final Pattern DATE_CELL =
      Pattern.compile("^(<(?:\\w+:)?c\\s(?:[^>]*\\s)?t=[\"'])d(?=[\"'])");
  private static final String COMPOUND_FILE = "\u00D0\u00CF\u0011\u00E0";

  private final Path file;
  private final long limit;
  private final byte[] bytes;
  private boolean hasStyles;
  private boolean isStrict;
  private boolean awaitsCalculation;

  Archive(Path file) throws IOException {
    this.file = file;
    byte[] saved = Files.readAllBytes(file);
    this.limit = Math.max(ALWAYS_ALLOWED, EXPANSION * saved.length);
    requireZip(saved);
    try (ZipFile zip = new ZipFile(file.toFile())) {
      survey(zip);
      this.bytes = isStrict ? asUsual(zip) : saved;
    }
  }

  /** Other kinds of file often have a workbook's ending. */
  private void requireZip(byte[] saved) {
    String head = new String(saved, 0, Math.min(saved.length, 512), ISO_8859_1);
    if (head.startsWith(COMPOUND_FILE)) {
      String stream = new String("EncryptedPackage".getBytes(UTF_16LE), ISO_8859_1);
      throw new String(saved, ISO_8859_1).contains(stream)
          ? refusal("is protected by a password. Save a copy without one")
          : refusal(
              "is in the binary format of Excel 97-2003 (.xls), which is not read. Save it as .xlsx");
    }
    if (head.matches("(?s)[^\\w<]{0,8}<.*")) {
      throw refusal(
          "is a web page or XML, which a spreadsheet program opens as if it were a workbook. Save it there as .xlsx");
    }
    if (!head.startsWith("PK") && head.contains("\n")) {
      throw refusal("is no workbook. If it is delimited text, use --input-format csv");
    }
  }

  private TableDeltaException refusal(String problem) {
    return new TableDeltaException(file + " " + problem + ".");
  }

  /** Unpacks every part, since its stated size need not be true and nobody else checks its sum. */
  private void survey(ZipFile zip) throws IOException {
    long left = limit;
    byte[] buffer = new byte[1 << 16];
    for (ZipEntry part : Collections.list(zip.entries())) {
      try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(part), new CRC32())) {
        String text = "";
        for (int length; (length = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
          left -= length;
          if (left < 0) {
            throw tooLarge();
          }
          // A sign may begin in the piece before.
          text =
              text.substring(Math.max(0, text.length() - STRICT.length()))
                  + new String(buffer, 0, length, ISO_8859_1);
          isStrict |= STRICT_NAME.matcher(text).find() || hasDateCell(text);
        }
        if (in.getChecksum().getValue() != part.getCrc()) {
          throw new ZipException(part.getName() + " fails its checksum");
        }
      }
      String name = part.getName().toLowerCase(Locale.ROOT);
      if (name.equals("xl/workbook.bin")) {
        throw refusal("is a binary workbook (.xlsb), which is not read. Save it as .xlsx");
      }
      hasStyles |= name.matches(".*style[^/]*\\.xml") && !name.contains("/charts/");
      if (name.matches("(.*/)?workbook\\d*\\.xml")) {
        awaitsCalculation |= isMarkedFullCalcOnLoad(zip.getInputStream(part));
      }
    }
  }

  /** A search for one letter is several times quicker, and a sheet's markup has hardly any "d". */
  private static boolean hasDateCell(String text) {
    int at = text.indexOf('d');
    while (at >= 0 && !text.startsWith(" t=\"d\"", at - 4)) {
      at = text.indexOf('d', at + 1);
    }
    return at >= 0;
  }

  private static boolean isMarkedFullCalcOnLoad(InputStream workbook) {
    XMLInputFactory parsers = XMLInputFactory.newDefaultFactory();
    parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    try {
      XMLStreamReader xml = parsers.createXMLStreamReader(workbook);
      while (xml.hasNext()) {
        if (xml.next() == XMLStreamReader.START_ELEMENT && xml.getLocalName().equals("calcPr")) {
          String flag = xml.getAttributeValue(null, "fullCalcOnLoad");
          return "1".equals(flag) || "true".equals(flag);
        }
      }
      return false;
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /**
   * A copy without the two things of the Strict format that the library refuses: its namespace of
   * relationships, and cells of the type "date". Those become errors, whose text it hands over.
   */
  private static byte[] asUsual(ZipFile zip) throws IOException {
    ByteArrayOutputStream copy = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(copy);
        Writer text = new BufferedWriter(new OutputStreamWriter(out, ISO_8859_1))) {
      out.setLevel(1);
      for (ZipEntry part : Collections.list(zip.entries())) {
        out.putNextEntry(new ZipEntry(part.getName()));
        try (Scanner tags =
            new Scanner(zip.getInputStream(part), ISO_8859_1).useDelimiter("(?=<)")) {
          while (tags.hasNext()) {
            String tag = tags.next();
            text.write(
                tag.contains("xmlns")
                    ? tag.replace(STRICT, USUAL)
                    : DATE_CELL.matcher(tag).replaceFirst("$1e"));
          }
        }
        text.flush();
      }
    }
    return copy.toByteArray();
  }

  /** Given the file itself, the library would leave it open if it is damaged. */
  ReadableWorkbook open() throws IOException {
    return new ReadableWorkbook(
        new ByteArrayInputStream(bytes), new ReadingOptions(hasStyles, false));
  }

  /** Whether the workbook asks whoever opens it to calculate its formulas. */
  boolean awaitsCalculation() {
    return awaitsCalculation;
  }

  /** The most bytes that the workbook may expand to. */
  long limit() {
    return limit;
  }

  TableDeltaException tooLarge() {
    return refusal(
        "expands beyond the limit of %d times its size. Save the sheet as CSV"
            .formatted(EXPANSION));
  }
}
