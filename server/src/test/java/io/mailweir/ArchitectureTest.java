package io.mailweir;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.mailweir");

    @Test
    void eachLayerImportsOnlyThoseBelowIt() {
        var layers = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture();
        for (String name : List.of(
                "api",
                "parser",
                "client",
                "testkit",
                "core",
                "link",
                "process",
                "intake",
                "outgoing",
                "notify",
                "access",
                "app")) {
            layers = layers.layer(name).definedBy("io.mailweir." + name + "..");
        }
        layers.whereLayer("parser")
                .mayOnlyAccessLayers("api")
                .whereLayer("client")
                .mayOnlyAccessLayers("api")
                .whereLayer("testkit")
                .mayOnlyAccessLayers("api", "parser")
                .whereLayer("core")
                .mayOnlyAccessLayers("api")
                .whereLayer("process")
                .mayOnlyAccessLayers("api", "parser", "core")
                .whereLayer("link")
                .mayOnlyAccessLayers("api", "core")
                .whereLayer("intake")
                .mayOnlyAccessLayers("api", "parser", "core", "link", "process")
                .whereLayer("outgoing")
                .mayOnlyAccessLayers("api", "core", "link", "process")
                .whereLayer("notify")
                .mayOnlyAccessLayers("api", "core", "link", "process")
                .whereLayer("access")
                .mayOnlyAccessLayers(
                        "api", "parser", "client", "core", "link", "process", "intake", "outgoing", "notify")
                .check(CODE);
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("io.mailweir.api")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.mailweir.api", "java..", "org.jspecify..")
                .check(CODE);
    }

    @Test
    void theBuiltInExtensionsUseOnlyWhatAUsersCan() {
        classes()
                .that()
                .resideInAPackage("io.mailweir.parser.facts")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.mailweir.api", "io.mailweir.parser.facts", "java..", "org.jspecify..")
                .check(CODE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.mailweir.(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void theDeriverAndTheJobsKnowNothingAboutMail() {
        noClasses()
                .that()
                .resideInAnyPackage("io.mailweir.core.derive", "io.mailweir.core.jobs", "io.mailweir.core.events")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.mailweir.core.mailstore")
                .check(CODE);
    }

    @Test
    void factsKnowNoneOfTheirProjections() {
        noClasses()
                .that()
                .resideInAPackage("io.mailweir.process.facts")
                .should()
                .dependOnClassesThat(resideInAPackage("io.mailweir.process.*")
                        .and(resideOutsideOfPackages("..facts", "..classify", "..stored", "..returnpath")))
                .check(CODE);
    }

    @Test
    void addressesKnowNeitherMailNorTheParser() {
        noClasses()
                .that()
                .resideInAnyPackage("io.mailweir.process.address", "io.mailweir.process.report")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.mailweir.core.mailstore",
                        "io.mailweir.parser..",
                        "io.mailweir.process.facts",
                        "io.mailweir.process.stored")
                .check(CODE);
    }

    @Test
    void weighingAReportReadsNoStore() {
        noClasses()
                .that()
                .resideInAPackage("io.mailweir.process.report")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.mailweir.core..")
                .check(CODE);
    }

    @Test
    void noPackageInProcessHasMoreThan25Files() {
        Map<String, Long> files = CODE.stream()
                .filter(each -> each.isTopLevelClass() && each.getPackageName().startsWith("io.mailweir.process"))
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
        assertThat(files)
                .isNotEmpty()
                .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(25));
    }

    @Test
    void theParsersInternalsStayInIt() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.mailweir.parser..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.mailweir.parser.*")
                .check(CODE);
    }

    @Test
    void timeComesFromAClock() {
        noClasses()
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CODE);
    }
}
