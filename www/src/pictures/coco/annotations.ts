/** What COCO's annotations say of one image. They are a user's JSON, so any field may be odd. */
import { type CallOptions, type DeckleFile, type Table, toList } from "deckle";
import { columnOf } from "../../state/tables";
import { segmentsOf } from "../../text/names";
import { type Colour, distinctColour, MISSING } from "../colours";
import type { Box, Joint, Person } from "../figures/people";

type Fields = Record<string, unknown>;

interface Category {
  name: string;
  colour: Colour;
  jointNames: string[];
  /** Pairs of joints, counted from 0. */
  limbs: number[][];
}

/** By id, as text. */
export type Categories = ReadonlyMap<string, Category>;

export interface Annotation extends Person {
  id: string;
  category: Category;
  isCrowd: boolean;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const recordsOf = (value: unknown) => listOf(value).map((own): Fields => Object(own));
const numbersOf = (value: unknown) => listOf(value).map((own) => Number(own ?? Number.NaN));

export async function readCategories(
  file: DeckleFile,
  { path }: Table,
  call: CallOptions,
): Promise<Categories> {
  const entry = (await file.list(path, call)).find(({ name }) => name === "categories");
  if (!entry) return new Map();
  const [list] = listOf(toList(await file.read([...segmentsOf(path), entry.name], {}, call)));
  return new Map(
    recordsOf(list).map(({ id, name, keypoints, skeleton }, k) => [
      `${id}`,
      {
        name: `${name ?? id}`,
        colour: distinctColour(k),
        jointNames: listOf(keypoints).map(String),
        limbs: listOf(skeleton).map((pair) => numbersOf(pair).map((joint) => joint - 1)),
      },
    ]),
  );
}

/** One cell of a row, or `undefined` if the table has no such column. */
export async function readField(one: Table, name: string | null, call: CallOptions) {
  const column = columnOf(one, name);
  return column && listOf(toList(await one.read(column.name, call)))[0];
}

/** Keypoints are x, y and a visibility, which is 0 for one that was not labelled. */
function jointsOf(keypoints: unknown): Person["joints"] {
  const numbers = numbersOf(keypoints);
  return Array.from({ length: Math.floor(numbers.length / 3) }, (_, k) => {
    const [x = 0, y = 0, visibility = 0] = numbers.slice(3 * k, 3 * k + 3);
    const joint: Joint = [x, y, visibility];
    return visibility > 0 && joint.every(Number.isFinite) ? joint : undefined;
  });
}

function boxOf(bbox: unknown): Box | undefined {
  const numbers = numbersOf(bbox);
  const [x = 0, y = 0, width = 0, height = 0] = numbers;
  const isBox = numbers.length === 4 && numbers.every(Number.isFinite) && width >= 0 && height >= 0;
  return isBox ? [x, y, width, height] : undefined;
}

function unknownCategory(id: unknown): Category {
  const name = id === null || id === undefined ? "no category" : `unknown id ${id}`;
  return { name, colour: MISSING, jointNames: [], limbs: [] };
}

export async function readAnnotations(one: Table, categories: Categories, call: CallOptions) {
  // A panoptic annotation is a whole image's, with a list of its segments.
  const records = recordsOf(await readField(one, one.mainColumn, call)).flatMap((own) =>
    own.segments_info ? recordsOf(own.segments_info) : [own],
  );
  const annotations = records
    .filter(({ caption, bbox }) => typeof caption !== "string" || bbox)
    .map(
      ({ id, category_id, bbox, keypoints, iscrowd }): Annotation => ({
        id: `${id ?? "none"}`,
        category: categories.get(`${category_id}`) ?? unknownCategory(category_id),
        box: boxOf(bbox),
        joints: jointsOf(keypoints),
        isCrowd: Boolean(iscrowd),
      }),
    );
  const captions = records.flatMap(({ caption }) => (typeof caption === "string" ? caption : []));
  return { annotations, captions };
}
