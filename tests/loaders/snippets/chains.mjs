// Chains of steps for any table, made from its own columns.

const pick = (rows) => ({ op: "pick", rows });
const groupBy = (column) => ({ op: "groupBy", column });
const extract = (...columns) => ({ op: "extract", columns: [...new Set(columns)] });
const quoted = (name) => `\`${name.replaceAll("`", "``")}\``;

/** Out of order, and with a row twice. */
const SOME = pick("11:4:-2, :3, 1:2");
const BACKWARDS = pick("::-2");
const ITEMS = { op: "items" };

function byKey(column) {
  const split = { op: "split", side: "train", validation: 0.3, shuffle: true, seed: 1 };
  const sample = { op: "sample", column, samplesPerLabel: 1, withReplacement: true, seed: 2 };
  const sort = { op: "sort", column, descending: true };
  return [
    [{ op: "filter", expression: `notnull(${quoted(column)})` }, sort, split, sample, SOME],
    [SOME, groupBy(column), BACKWARDS],
    [SOME, groupBy(column), BACKWARDS, ITEMS, pick("::-1")],
    [SOME, groupBy(column), ITEMS, groupBy("group"), groupBy("size"), BACKWARDS, ITEMS],
  ];
}

function byItems({ name }) {
  const items = { op: "items", column: name, labels: true };
  return [
    [SOME, items, pick("40::-3")],
    [SOME, items, pick("40::-3"), groupBy("group"), BACKWARDS, extract("size", "group")],
    [SOME, items, pick(":9"), ITEMS],
  ];
}

function byPart({ name, axes, items }) {
  const labels = (items?.axes ?? axes)?.at(-1)?.labels;
  const chains = [
    [SOME, extract(`${name}[0]`, name)],
    [SOME, groupBy(`${name}[-1]`), ITEMS],
  ];
  if (!labels) return chains;
  const kept = { op: "keepLabels", column: name, labels: [...new Set([labels.at(-1), labels[0]])] };
  return [
    ...chains,
    [SOME, kept],
    [SOME, kept, extract(`${labels[0]}`)],
    [SOME, kept, { op: "items", column: name, labels: true }],
    [kept, { op: "labels", column: name }, pick("::-1")],
  ];
}

function byChanges(key, other) {
  const [name, next] = [key.name, other.name].map(quoted);
  const added = { absent: `isnull(${name})`, copy: next, place: "row() + 1", given: [0.5, null] };
  const figures = { n: "count()", kinds: `distinct(${name})`, least: `min(${name})` };
  return [
    [SOME, { op: "distinct" }, pick(":2"), { op: "withColumns", columns: added }, pick("::-1")],
    [pick(":6"), { op: "edit", rows: "0, 2", values: { [other.name]: null } }, BACKWARDS],
    [SOME, { op: "aggregate", by: [key.name], columns: figures }, BACKWARDS],
  ];
}

/** Some of them do not fit the table, and are for the caller to pass over. */
export function chainsFor({ columns, length, layout }) {
  const keys = columns.filter(({ dtype, shape }) => dtype !== "object" && shape.length === 1);
  const key = keys.find(({ name }) => /kind|label|type/.test(name)) ?? keys.at(-1);
  const nested = columns.filter(({ kind }) => kind === "ragged" || kind === "sparse");
  const wide = columns.filter(({ shape, items }) => items || shape.length > 1);
  const ends = (list) => [...new Set([...list.slice(0, 1), ...list.slice(-1)])];
  const hierarchy = [
    [pick(":2"), { op: "children" }, SOME],
    [SOME, { op: "parents" }, ITEMS, SOME],
  ];
  return [
    length > 2000 ? [pick("-50:")] : [],
    [pick("0:0")],
    [{ op: "select", rows: "2:9" }, extract(...ends(columns).map(({ name }) => name)), BACKWARDS],
    ...(key ? [...byKey(key.name), ...byChanges(key, columns.at(-1))] : []),
    ...ends(nested).flatMap(byItems),
    ...ends(wide).flatMap(byPart),
    ...(layout === "superpoint" ? hierarchy : []),
  ];
}
