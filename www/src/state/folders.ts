import { type CallOptions, formats } from "deckle";
import type { Opened } from "./screen";
import { isManyFiles } from "./sources";
import { borrow } from "./tables";

/** Whether what is open is many files. Of an archive or an address, only the content tells. */
export async function isFolder({ source, text, file }: Opened, call: CallOptions) {
  if (isManyFiles(source) || formats[file.format].isFolder || text.subset !== undefined)
    return true;
  const [main] = file.tables;
  if (!main) return false;
  // A table that will not open is reported where it is shown.
  return borrow(file.table(main.path, call), async ({ shards }) => shards.length > 0).catch(
    () => false,
  );
}
