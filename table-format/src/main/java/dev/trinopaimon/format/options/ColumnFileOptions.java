package dev.trinopaimon.format.options;

import java.util.List;

import static dev.trinopaimon.format.options.OptionTypes.COLUMNS;
import static dev.trinopaimon.format.options.OptionTypes.NAME;
import static dev.trinopaimon.format.options.OptionTypes.POSITIVE_INT;
import static dev.trinopaimon.format.options.TableOption.Trait.IMMUTABLE;

/**
 * The options that give rows an id, and that keep the columns of a row in several files.
 */
public final class ColumnFileOptions
{
    public static final TableOption<Boolean> ROW_TRACKING = TableOption.flag("row-tracking.enabled", false, "Give each row of an append table a lasting id").with(IMMUTABLE);
    public static final TableOption<Boolean> DATA_EVOLUTION = TableOption.flag("data-evolution.enabled", false, "Let an update write only the columns that it changes; needs row tracking").with(IMMUTABLE);
    public static final TableOption<Boolean> IMPLIED_WRITE_COLUMNS = TableOption.flag("data-evolution.write-cols-optimization.enabled", false, "A file that lists no columns lacks those of blob and vector files");
    public static final TableOption<List<String>> BLOB_COLUMNS = TableOption.of("blob-field", COLUMNS, "", "Varbinary columns to create as BLOB, in files of their own; needs data evolution").with(IMMUTABLE);
    public static final TableOption<List<String>> BLOB_DESCRIPTOR_COLUMNS = TableOption.of("blob-descriptor-field", COLUMNS, "", "BLOB columns that store only where their content lies")
            .withFallbacks("blob.stored-descriptor-fields").with(IMMUTABLE);
    public static final TableOption<Boolean> BLOB_AS_DESCRIPTOR = TableOption.flag("blob-as-descriptor", false, "Queries give the descriptor of a blob in place of its content");
    public static final TableOption<List<String>> VECTOR_COLUMNS = TableOption.of("vector-field", COLUMNS, "", "Array columns to create as VECTOR");
    public static final TableOption<Integer> VECTOR_LENGTH = TableOption.of("field.<column>.vector-dim", POSITIVE_INT, "Elements of a column in vector-field");
    public static final TableOption<String> VECTOR_FILE_FORMAT = TableOption.of("vector.file.format", NAME, "Format of separate files for VECTOR columns; needs data evolution");

    private ColumnFileOptions() {}
}
