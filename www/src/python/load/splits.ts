/** Tables such as `/train`, whose columns are stored beside them under names such as `x_train`. */
import { NoScript } from "../script";
import type { Keys, Tree } from "./tree";

const WORDS = new Map([
  ["train", /train(ing)?[-_. /]*/i],
  ["validation", /(validation|valid|eval|val|dev)[-_. /]*/i],
  ["test", /test(ing)?[-_. /]*/i],
]);

/** Whether a table is a split that its file has no node for. */
export const isSplit = async (tree: Tree, here: Keys) =>
  WORDS.has(here.at(-1) ?? "") && !(await tree.entry(here));

export async function placeInSplit(tree: Tree, here: Keys, column: string): Promise<Keys> {
  const [group, word] = [here.slice(0, -1), WORDS.get(here.at(-1) ?? "")];
  const holdsColumn = (name: string) =>
    word?.test(name) && name.replace(word, "").replace(/[-_. /]+$/, "") === column;
  const [only, other] = [...(await tree.list(group)).keys()].filter(holdsColumn);
  if (only === undefined || other !== undefined) {
    throw new NoScript(`It is not clear which array holds the column “${column}”.`);
  }
  return [...group, only];
}
