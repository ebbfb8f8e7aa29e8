/** A pickled or stored pandas frame or series, as a frame with the columns that deckle shows. */
import { isWithin, segmentsOf } from "../../text/names";
import { NoScript } from "../script";
import { listOf, literal } from "../spelling";
import { FRAME, type Subset } from "../subset";
import type { Load } from "./load";
import { CAUTION, Tree } from "./tree";

/** Makes `stored`. An HDFStore pickles its objects, so it may run code too. */
async function read(load: Load): Promise<void> {
  const { script, file, table } = load;
  const keys = segmentsOf(table.path);
  if (file.format === "hdf5") {
    return script.write(`stored = pd.read_hdf(path, ${literal(`/${keys.join("/")}`)})${CAUTION}`);
  }
  if (file.format === "pickle" && !keys.length) {
    return script.write(`stored = pd.read_pickle(path, compression=None)${CAUTION}`);
  }
  const tree = new Tree(load);
  await tree.open([keys]);
  script.write(`stored = ${tree.node(keys)}`);
}

export async function loadFrame(load: Load): Promise<Subset> {
  const { script, file, table, call } = load;
  // Columns are named by their positions, which one that deckle leaves out would shift.
  const unread = (await file.check(call)).find(
    ({ code, path }) => code === "unreadable" && isWithin(path, table.path),
  );
  if (unread) throw new NoScript(`pandas would also load “${unread.path}”, which is not shown.`);

  const names = table.columns.map(({ name }) => name);
  await read(load);
  script.write(
    "frame = pd.DataFrame(stored)",
    `if frame.shape[1] < ${names.length}:`,
    "    frame = frame.reset_index(allow_duplicates=True)",
    `frame.columns = ${listOf(names)}`,
    "subset = frame.iloc[rows]",
  );
  if (table.columns.some(({ dtype }) => dtype === "str")) {
    script.remark("Intervals and mixed values, which are shown as text, keep their own types.");
  }
  script.hasMixedValues = file.notes.some(({ code }) => code === "mixed-values");
  return FRAME;
}
