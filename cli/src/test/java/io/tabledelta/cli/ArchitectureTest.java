package io.tabledelta.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("io.tabledelta");

  @Test
  void noPackagesFormACircle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void theEngineKnowsNoFormatDatabaseOrTerminal() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "io.tabledelta.connectors..", "io.tabledelta.cli..", "io.tabledelta.keymap..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.tabledelta.connectors..", "io.tabledelta.cli..", "java.sql..", "picocli..")
        .check(SOURCE);
  }

  @Test
  void connectorsKnowNoCommandLine() {
    noClasses()
        .that()
        .resideInAPackage("io.tabledelta.connectors..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.tabledelta.cli..", "picocli..")
        .check(SOURCE);
  }
}
