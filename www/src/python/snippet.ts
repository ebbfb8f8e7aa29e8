/** Python that loads the same rows. Names from a file appear only inside string literals. */

import { literal } from "../text/names";
import { arraysCode } from "./arrays";
import type { Selection } from "./code";
import { layoutCode } from "./layouts";
import { recordsCode } from "./records";
import { ROWS_FILE } from "./rows";

/** Without an expression for `rows`, the snippet reads them from a file. */
export async function pythonSnippet(selection: Selection, rows?: string): Promise<string> {
  const { imports, lines } =
    (await recordsCode(selection)) ?? layoutCode(selection) ?? (await arraysCode(selection));
  return [
    ...["numpy as np", ...imports].sort().map((name) => `import ${name}`),
    "",
    `path = ${literal(selection.source.name)}`,
    `rows = ${rows ?? `np.loadtxt(${literal(ROWS_FILE)}, dtype=int)`}`,
    ...lines,
    "",
  ].join("\n");
}
