/** What a scatter shows: as its settings say where they fit the table, and otherwise as is usual. */
import type { Table } from "deckle";

import { isNumeric, type PictureProps } from "../choices";
import { span } from "../plot/range";
import { bySeries, type Colouring, otherColourings, usualSeries } from "./colourings";
import type { Layer } from "./layers";
import { ownerOf } from "./owners";
import type { Series, SeriesList } from "./series";

/** Quantities in one unit keep their proportions, unless one has this many times another's span. */
const MOST_UNLIKE = 5;

const isPlace = ({ title }: Series) => /^[xyz]$/i.test(title);

/** The first components of the picture's column, or the columns or labels called x, y and z. */
function usualAxes(list: SeriesList, { kind, column }: PictureProps): Series[] {
  const own = list.of(kind === "scene" ? "pos" : column.name);
  if (own.length > 1) {
    const named = own.filter(isPlace);
    const chosen = named.length > 1 ? named : own;
    return chosen.slice(0, chosen.length === 3 ? 3 : 2);
  }
  const all = list.narrow.filter(
    ({ band, name }) => isNumeric(band.column) && !(column.items && name === "group"),
  );
  const named = all.filter(isPlace).sort((a, b) => a.title.localeCompare(b.title));
  const rank = ({ name, band }: Series) => {
    // Classes tell more as colours than as places.
    if (band.column.meaning?.kind === "class") return 3;
    return name === column.name ? 0 : band.count === 1 && !band.isSize ? 1 : 2;
  };
  return named.length > 1 ? named.slice(0, 3) : all.sort((a, b) => rank(a) - rank(b)).slice(0, 2);
}

export function planOf(picture: PictureProps, points: Table, list: SeriesList) {
  const { axes: keys = [], colour } = picture.settings;
  const saved = keys
    .flatMap((key) => list.withKey(key) ?? [])
    .filter(({ band }) => isNumeric(band.column));
  const fits = saved.length === keys.length && [2, 3].includes(saved.length);
  const axes = fits ? saved : usualAxes(list, picture);
  if (axes.length < 2)
    throw new Error("These points have no two columns of numbers to place them.");

  const others = otherColourings(points, ownerOf(picture));
  const colouringOf = (series: Series | undefined) => series && bySeries(series);
  const chosen =
    colour === undefined
      ? undefined
      : (others.find(({ key }) => key === colour) ?? colouringOf(list.withKey(colour)));
  const usual = others.find(({ key }) => key) ?? colouringOf(usualSeries(list, axes)) ?? others[0];
  return { axes, others, colouring: (chosen ?? usual) as Colouring };
}

/** Whether the axes should each fill the picture, until the user says. */
export function usualStretch({ coordinates }: Layer): boolean {
  const axes = coordinates.map(({ series }) => series);
  const isOneVector = axes.every(
    ({ band }) => band === axes[0]?.band && !band.column.axes?.[1]?.labels,
  );
  if (!isOneVector && !axes.every(isPlace)) return true;
  // A flat cloud is a landscape, but a flat plot cannot be read.
  const spans = coordinates.map(({ range }) => span(range ?? [0, 1]));
  return axes.length === 2 && Math.max(...spans) > MOST_UNLIKE * Math.min(...spans);
}
