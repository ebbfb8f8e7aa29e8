import type { Table } from "deckle";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Thumbnails } from "../media/thumbnails";
import type { Lanes } from "../state/lanes";
import { useStore } from "../state/store";
import { CellCache } from "./cache";

/** Where a view of a table gets its text and its pictures, and the way to draw it again. */
export function useCells(table: Table, lanes: Lanes) {
  const { gridsReading } = useStore();
  const [, setFrame] = useState(0);
  const redraw = () => setFrame((frame) => frame + 1);
  const cache = useMemo(() => new CellCache(table, gridsReading, redraw), [table, lanes]);
  const thumbnails = useMemo(() => new Thumbnails(table), [table]);
  useEffect(() => () => cache.close(), [cache]);
  return { cache, thumbnails, redraw };
}
