import type { DeckleFile, Declaration, Table } from "deckle";

/** What a snippet is to load. */
export interface Selection {
  source: { name: string };
  file: DeckleFile;
  table: Table;
  declaration?: Declaration;
}

/** Python that makes `subset` from `path` and `rows`. */
export interface Code {
  imports: string[];
  lines: string[];
}

export const isGzipped = ({ source }: Selection) => /\.gz$/i.test(source.name);
