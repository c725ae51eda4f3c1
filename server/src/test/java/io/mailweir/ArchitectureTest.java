package io.mailweir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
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
        for (String name :
                List.of("api", "parser", "client", "testkit", "core", "process", "intake", "notify", "access", "app")) {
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
                .whereLayer("intake")
                .mayOnlyAccessLayers("api", "parser", "core", "process")
                .whereLayer("notify")
                .mayOnlyAccessLayers("api", "core", "process")
                .whereLayer("access")
                .mayOnlyAccessLayers("api", "parser", "client", "core", "process", "intake", "notify")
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
