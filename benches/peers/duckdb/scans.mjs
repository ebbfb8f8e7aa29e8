const COLUMNS = "sentence: 'VARCHAR', label: 'VARCHAR', score: 'DOUBLE', length: 'INTEGER'";

/**
 * The SQL that reads a file of sentences. A CSV's dialect and types are given, which spares the
 * guessing. `isNumbered` adds the rows' numbers as `id`, if the file lacks them.
 */
export function scanOf(name, format, { hasId, isNumbered = false }) {
  const addsId = isNumbered && !hasId;
  if (format === "parquet") {
    const id = addsId ? "file_row_number AS id," : "";
    return `SELECT ${id} * FROM read_parquet('${name}', file_row_number = ${addsId})`;
  }
  return `SELECT ${addsId ? "row_number() OVER () - 1 AS id," : ""} *
    FROM read_csv('${name}', auto_detect = false, header = true, delim = ',', quote = '"',
      escape = '"', parallel = false, columns = {${hasId ? "id: 'INTEGER'," : ""} ${COLUMNS}})`;
}
