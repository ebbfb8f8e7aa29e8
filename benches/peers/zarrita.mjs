import FileSystemStore from "@zarrita/storage/fs";
import * as zarr from "zarrita";

/** zarrita takes no list of rows, so each of those is a read of its own, and all run side by side. */
export async function read(place, rows) {
  const store = place.startsWith("http") ? new zarr.FetchStore(place) : new FileSystemStore(place);
  const array = await zarr.open(zarr.root(store).resolve("x"), { kind: "array" });
  const selections = Array.isArray(rows) ? rows : [rows ? zarr.slice(rows.stop) : null];
  const pieces = await Promise.all(selections.map((own) => zarr.get(array, [own, null])));
  return pieces.map(({ data }) => data);
}
