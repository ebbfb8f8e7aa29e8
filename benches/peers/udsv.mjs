import { inferSchema, initParser } from "udsv";
import { figuresOf, finished, groupRows } from "./kernels.mjs";

const TEXT = new Set(["sentence", "label"]);
/** More than 100 rows take. */
const HEAD_BYTES = 32 * 1024;

export const run = finished(async (file, { job, rows, read, stats, columns, group }) => {
  const text = await (job === "first" ? file.slice(0, HEAD_BYTES) : file).text();
  const schema = inferSchema(text.slice(0, HEAD_BYTES), { col: ",", row: "\n", encl: '"' });
  const names = { stats: [stats], columns, group: [group] }[job] ?? read;
  const places = names.map((name) => schema.cols.findIndex((column) => column.name === name));
  const isText = names.map((name) => TEXT.has(name));
  const parts = names.map(() => new Array(rows.length));
  const slots = rows.length > 0 ? new Map(rows.map((row, slot) => [row, slot])) : undefined;

  let row = 0;
  initParser(schema).stringArrs(text, (cells) => {
    const slot = slots ? slots.get(row) : row;
    row++;
    if (slot === undefined) return true;
    for (let j = 0; j < places.length; j++) {
      parts[j][slot] = isText[j] ? cells[places[j]] : Number(cells[places[j]]);
    }
    return job !== "first" || row < rows.length;
  });

  if (job === "stats") return figuresOf(parts);
  return { parts: job === "group" ? groupRows(parts) : parts };
});
