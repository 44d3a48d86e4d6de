-- Commit b277d36 ran these, one per line, to write warehouse.zip.
CREATE SCHEMA format_v1
CREATE VIEW seed COMMENT 'Three rows' AS SELECT * FROM (VALUES (1, 1, 10), (2, 1, 20), (3, 2, 30)) s (k, p, v)
CREATE TABLE fixed WITH (primary_key = ARRAY['k'], bucket = '1') AS SELECT *, ARRAY[CAST(ROW(DATE '2026-01-02', 1.5) AS row(d date, n decimal(20, 2)))] nested FROM seed
ALTER TABLE fixed EXECUTE create_tag(name => 'first', retention => '36500d')
CREATE BRANCH dev IN TABLE fixed
INSERT INTO fixed@dev (k, p, v) VALUES (4, 4, 40)
UPDATE fixed SET v = 11 WHERE k = 1
ALTER TABLE fixed ADD COLUMN note varchar DEFAULT 'none'
ALTER TABLE fixed EXECUTE rescale(bucket => 2)
DELETE FROM fixed WHERE k = 2
ANALYZE fixed
CREATE TABLE dynamic WITH (primary_key = ARRAY['k'], file_format = 'avro', changelog_producer = 'lookup') AS TABLE seed
INSERT INTO dynamic VALUES (1, 1, 11)
CREATE TABLE moving WITH (primary_key = ARRAY['k'], partitioned_by = ARRAY['p'], file_format = 'orc') AS TABLE seed
UPDATE moving SET p = 2 WHERE k = 1
CREATE TABLE vectors WITH (primary_key = ARRAY['k'], bucket = '1', deletion_vectors_enabled = 'true') AS TABLE seed
DELETE FROM vectors WHERE k = 2
CREATE TABLE summed WITH (primary_key = ARRAY['k'], bucket = '1', merge_engine = 'aggregation', extra_properties = MAP(ARRAY['fields.v.aggregate-function'], ARRAY['sum'])) AS TABLE seed
INSERT INTO summed TABLE seed
CREATE TABLE indexed WITH (deletion_vectors_enabled = 'true', extra_properties = MAP(ARRAY['file-index.bloom-filter.columns', 'file-index.bitmap.columns', 'file-index.bloom-filter.k.items'], ARRAY['k', 'v', '10'])) AS TABLE seed
DELETE FROM indexed WHERE k = 2
CREATE TABLE replaced AS SELECT 'old' AS text
CREATE OR REPLACE TABLE replaced AS TABLE seed
CREATE TABLE odd_option WITH (extra_properties = MAP(ARRAY['tag.automatic-creation', 'partition.mark-done-action'], ARRAY['daily', 'success-file'])) AS TABLE seed
CREATE VIEW joined SECURITY INVOKER AS SELECT k, fixed.v + summed.v AS total FROM fixed JOIN summed USING (k)
COMMENT ON COLUMN joined.total IS 'Both values'
