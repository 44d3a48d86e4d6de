package dev.trinopaimon.plugin;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.plugin.ddl.TableProperties;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.Stream;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The rules of {@code docs/internals/architecture.md}, on the classes that go into the plugin.
 */
final class TestArchitecture
{
    private static final String ROOT = "dev.trinopaimon";
    private static final List<String> MODULES = ImmutableList.of("format", "files", "reader", "writer", "maintenance", "catalogs", "plugin");
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages(Lists.transform(MODULES, module -> ROOT + "." + module));

    @Test
    void testNoPackageIsOnACycle()
    {
        slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void testModulesUseOnlyThoseBeforeThem()
    {
        for (int index = 0; index < MODULES.size() - 1; index++) {
            forbid(MODULES.get(index) + "..", MODULES.stream().skip(index + 1).map(module -> module + "..").toArray(String[]::new));
        }
        forbid("catalogs..", "files..", "reader..", "writer..", "maintenance..");
    }

    @Test
    void testFileFormatsKnowNoSnapshotOrBucket()
    {
        forbid("files..", "format.store", "format.table", "format.catalog");
        noClasses().that().resideInAPackage(ROOT + ".files..")
                .should().dependOnClassesThat().belongToAnyOf(Snapshot.class, BucketId.class, BucketFiles.class, ManifestEntry.class)
                .check(PRODUCT);
    }

    @Test
    void testMeaningNeedsNoFiles()
    {
        for (String lower : ImmutableList.of("format.model", "format.codec", "format.semantics", "format.options", "reader.engine..")) {
            forbid(lower, "format.storage", "format.store", "format.table", "format.catalog");
        }
    }

    @Test
    void testRowsMoveWithoutHistory()
    {
        for (String rows : ImmutableList.of("reader.file", "reader.merge", "writer.buffer", "writer.file", "maintenance.sort")) {
            forbid(rows, "format.table", "format.catalog");
        }
    }

    @Test
    void testKindOfTableIsDecidedOnce()
    {
        // The catalogs and the table properties only copy a schema
        noClasses().that().resideOutsideOfPackages(ROOT + ".format..", ROOT + ".catalogs..").and().doNotBelongToAnyOf(TableProperties.class)
                .should().callMethod(TableSchema.class, "hasPrimaryKey")
                .check(PRODUCT);
    }

    @Test
    void testOnlyOnePackageTouchesTheInsideOfBlocks()
    {
        DescribedPredicate<JavaAccess<?>> internals = DescribedPredicate.describe(
                "the raw arrays or null masks of a block",
                access -> access.getTargetOwner().isEquivalentTo(Bitmap.class)
                        || (access.getTargetOwner().isAssignableTo(Block.class) && access.getName().matches("getRaw.*|getOffsetBase|getValidity.*|getNulls")));
        assertThat(PRODUCT.get(Blocks.class).getAccessesFromSelf()).anyMatch(internals);
        noClasses().that().resideOutsideOfPackage(ROOT + ".files.blocks").should().accessTargetWhere(internals).check(PRODUCT);
    }

    @Test
    void testPaimonsLibraryIsOnlyTheOracle()
    {
        noClasses().should().dependOnClassesThat().resideInAPackage("org.apache.paimon..").check(PRODUCT);
    }

    @Test
    void testNoClassNameOccursTwice()
    {
        assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName)).hasSizeGreaterThan(500).doesNotHaveDuplicates();
    }

    private static void forbid(String from, String... targets)
    {
        noClasses().that().resideInAPackage(ROOT + "." + from)
                .should().dependOnClassesThat().resideInAnyPackage(Stream.of(targets).map(target -> ROOT + "." + target).toArray(String[]::new))
                .check(PRODUCT);
    }
}
