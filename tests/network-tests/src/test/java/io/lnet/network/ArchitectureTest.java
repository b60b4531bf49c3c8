package io.lnet.network;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.ref.Cleaner;
import java.util.Set;
import java.util.Timer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;
import org.osgi.service.component.annotations.Component;

class ArchitectureTest {
    private static final String API = "io.lnet.api..";
    private static final String INTERNAL = "io.lnet.internal..";
    private static final String VERBS = "io.lnet.verbs..";
    private static final String ROUTER = "io.lnet.router..";
    private static final String LNDS = "io.lnet.lnd..";
    private static final String POLICIES = "io.lnet.policy..";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.lnet");

    @ParameterizedTest
    @ValueSource(
            strings = {
                API,
                INTERNAL,
                ROUTER,
                "io.lnet.lnd.tcp..",
                "io.lnet.lnd.example..",
                "io.lnet.policy.healthcredits..",
                "io.lnet.policy.roundrobin..",
                "io.lnet.policy.weighted..",
                "io.lnet.policy.adaptive..",
                "io.lnet.config..",
                "io.lnet.metrics..",
                "io.lnet.traffic..",
                "io.lnet.events..",
                "io.lnet.capture..",
                "io.lnet.reload..",
                "io.lnet.lnetctl..",
                "io.lnet.selftest.lst.."
            })
    void aModuleDependsOnTheApiAlone(String module) {
        noClasses()
                .that()
                .resideInAPackage(module)
                .should()
                .dependOnClassesThat(resideInAnyPackage("io.lnet..", "com.ibm.disni..")
                        .and(not(resideInAnyPackage(module, API, INTERNAL))))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                VERBS,
                "io.lnet.iwarp..",
                "io.lnet.rdmacore..",
                "io.lnet.lnd.o2ib..",
                "io.lnet.testkit..",
                "io.lnet.selftest.adapter.."
            })
    void anRdmaModuleDependsOnTheApiAndVerbsAlone(String module) {
        noClasses()
                .that()
                .resideInAPackage(module)
                .should()
                .dependOnClassesThat(
                        resideInAPackage("io.lnet..").and(not(resideInAnyPackage(module, API, INTERNAL, VERBS))))
                .check(PRODUCT);
    }

    @Test
    void whatAuthorsBuildOnAndOurOwnLndsAndPoliciesNeedNothingInternal() {
        noClasses()
                .that()
                .resideInAnyPackage(API, VERBS, LNDS, POLICIES, "io.lnet.iwarp..", "io.lnet.rdmacore..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(INTERNAL)
                .check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.lnet.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void everyContractSaysWhetherTheRouterOrAnAuthorImplementsIt() {
        classes()
                .that()
                .resideInAPackage(API)
                .and()
                .areInterfaces()
                .and()
                .arePublic()
                .should()
                .beAnnotatedWith(ProviderType.class)
                .orShould()
                .beAnnotatedWith(ConsumerType.class)
                .check(PRODUCT);
    }

    @Test
    void onlyTheEdgesUseOsgiAtRunTime() {
        noClasses()
                .that()
                .areNotAnnotatedWith(Component.class)
                .and()
                .resideOutsideOfPackage("io.lnet.reload..")
                .and()
                .doNotHaveFullyQualifiedName("io.lnet.config.startup.StartupFailure")
                .should()
                .dependOnClassesThat(resideInAPackage("org.osgi..").and(not(resideInAPackage("org.osgi.annotation.."))))
                .check(PRODUCT);
    }

    @Test
    void aReplaceableBundleCreatesNothingThatWouldPinItsClassLoader() {
        noClasses()
                .that()
                .resideInAnyPackage(LNDS, POLICIES)
                .should()
                .dependOnClassesThat(assignableTo(ThreadLocal.class)
                        .or(assignableTo(ExecutorService.class))
                        .or(belongToAnyOf(
                                Executors.class,
                                ThreadFactory.class,
                                Timer.class,
                                Cleaner.class,
                                Linker.class,
                                SymbolLookup.class)))
                .check(PRODUCT);
    }

    @Test
    void aReplaceableBundleUsesThreadsOnlyToPassOnAnInterrupt() {
        noClasses()
                .that()
                .resideInAnyPackage(LNDS, POLICIES)
                .should()
                .accessTargetWhere(describe(
                        "it is a thread's",
                        access -> access.getTargetOwner().isAssignableTo(Thread.class)
                                && !Set.of("currentThread", "interrupt").contains(access.getName())))
                .check(PRODUCT);
    }

    @Test
    void aReplaceableBundleExportsNothing() {
        assertThat(PRODUCT.that(resideInAnyPackage(LNDS, POLICIES)))
                .isNotEmpty()
                .filteredOn(type -> type.isAnnotatedWith(Export.class))
                .map(JavaClass::getPackageName)
                .isEmpty();
    }
}
