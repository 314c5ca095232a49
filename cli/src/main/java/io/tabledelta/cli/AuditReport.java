package io.tabledelta.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.output.SummaryJson;
import io.tabledelta.result.Audit;
import io.tabledelta.value.Texts;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** An audit, for a person or a program. */
final class AuditReport {
  private AuditReport() {}

  static String text(Audit audit) {
    StringBuilder text = new StringBuilder();
    text.append(
        "%s: %s, %s\n\n"
            .formatted(
                audit.table(), Texts.count(audit.rows(), "row"), Texts.count(audit.keys(), "key")));
    for (Audit.Finding finding : audit.findings()) {
      String weight = finding.issue().isFault() ? "" : " (no fault)";
      text.append(
          String.format(
              Locale.ROOT, "%s%s: %,d\n", finding.issue().title(), weight, finding.count()));
      finding.examples().forEach(example -> text.append("  ").append(example).append('\n'));
    }
    audit.warnings().forEach(warning -> text.append("Note: ").append(warning).append('\n'));
    return text.append(audit.isSound() ? "The history is sound.\n" : "The history has faults.\n")
        .toString();
  }

  static String json(Audit audit) {
    return SummaryJson.object(json -> writeMembers(audit, json));
  }

  private static void writeMembers(Audit audit, JsonGenerator json) throws IOException {
    json.writeBooleanField("sound", audit.isSound());
    json.writeStringField("table", audit.table());
    json.writeNumberField("rows", audit.rows());
    json.writeNumberField("keys", audit.keys());
    for (Audit.Issue issue : Audit.Issue.values()) {
      json.writeNumberField(issue.jsonName(), audit.count(issue));
    }
    json.writeObjectFieldStart("examples");
    for (Audit.Finding finding : audit.findings()) {
      writeList(finding.issue().jsonName(), finding.examples(), json);
    }
    json.writeEndObject();
    writeList("warnings", audit.warnings(), json);
    json.writeStringField("version", TableDelta.version());
    json.writeStringField("time", audit.time().toString());
  }

  private static void writeList(String name, List<String> values, JsonGenerator json)
      throws IOException {
    json.writeFieldName(name);
    json.writeArray(values.toArray(String[]::new), 0, values.size());
  }
}
