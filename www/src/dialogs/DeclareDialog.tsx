import type { DeckleFile, Declaration, Entry, Path } from "deckle";
import { Lightbulb } from "lucide-preact";
import { hasRows } from "../state/nodes";
import { show } from "../state/session";
import { isInteger } from "../text/dtypes";
import { formatCount } from "../text/format";
import { formatPath, samePath } from "../text/names";
import { Button, Checkbox, onSubmit, Select, TextField } from "../ui/controls";
import { closeDialog, Dialog } from "../ui/Dialog";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";
import { useFields } from "../ui/useFields";

const KINDS = [
  ["pointers", "Pointers: where each row starts, then the end"],
  ["ranges", "Ranges: a start and an end for each row"],
  ["sizes", "Sizes: the item count of each row"],
  ["", "Nothing: the arrays have a value for each row"],
] as const;

const kindOf = (declaration: Declaration) =>
  (["pointers", "ranges", "sizes"] as const).find((kind) => declaration[kind] !== undefined);

const nameOf = (path: Path = "") => (typeof path === "string" ? path : path.join("/"));

export function describeDeclaration(declaration: Declaration): string {
  const kind = kindOf(declaration);
  return kind ? `${nameOf(declaration[kind])} as ${kind}` : "equal lengths";
}

interface Props {
  file: DeckleFile;
  path: Path;
  initial?: Declaration;
}

function labelText({ labels }: Declaration): string {
  if (Array.isArray(labels)) return labels.join(", ");
  return typeof labels === "string" ? labels : "";
}

function DeclareForm({
  path,
  initial = {},
  arrays,
  suggestions,
}: Omit<Props, "file"> & { arrays: Entry[]; suggestions: Declaration[] }) {
  const integers = arrays.filter(({ dtype }) => dtype && isInteger(dtype));
  const fieldsOf = (declaration: Declaration) => {
    const kind = kindOf(declaration);
    return {
      kind: (kind ?? (integers.length ? "pointers" : "")) as string,
      offsets: kind ? nameOf(declaration[kind]) : (integers[0]?.name ?? ""),
      columns: declaration.columns?.map(nameOf) ?? [],
      labels: labelText(declaration),
    };
  };
  const [fields, change] = useFields(fieldsOf(initial));
  const { kind, offsets, columns, labels } = fields;
  const isSibling = (name: string) => arrays.some((array) => array.name === name);
  const values: Pick<Entry, "name" | "dtype" | "shape">[] = [
    ...arrays.filter(({ name }) => !kind || name !== offsets),
    ...columns.filter((name) => !isSibling(name)).map((name) => ({ name })),
  ];

  async function apply(): Promise<void> {
    const chosen = values.filter(({ name }) => columns.includes(name));
    const relative = (name: string): Path =>
      name.includes("/") && isSibling(name) ? [name] : name;
    const declaration: Declaration = kind ? { [kind]: relative(offsets) } : {};
    if (chosen.length) declaration.columns = chosen.map(({ name }) => relative(name));
    if (labels.trim()) {
      const isPath = labels.startsWith("/") || arrays.some(({ name }) => samePath(name, labels));
      declaration.labels = isPath ? labels : labels.split(",").map((label) => label.trim());
    }
    if (await show({ path, declaration, steps: [] })) closeDialog();
  }

  if (!arrays.length) return <p>This group holds no arrays. Pick another one in the tree.</p>;
  return (
    <form onSubmit={onSubmit(apply)}>
      {suggestions.length > 0 && (
        <div class="row">
          <span class="muted">Likely</span>
          {suggestions.map((likely, k) => (
            <Button key={k} icon={Lightbulb} onClick={() => change(fieldsOf(likely))}>
              {describeDeclaration(likely)}
            </Button>
          ))}
        </div>
      )}
      <div class="fields">
        <Select
          label="Rows come from"
          value={kind}
          options={KINDS}
          onChange={(kind) => change({ kind })}
        />
        {kind && (
          <TextField
            label="Held in"
            placeholder="The path of an array"
            list="offsets"
            value={offsets}
            onChange={(offsets) => change({ offsets })}
          />
        )}
        <datalist id="offsets">
          {integers.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      <fieldset class="menu">
        <legend>Columns (with none ticked, every array whose length fits)</legend>
        {values.map(({ name, dtype, shape }) => (
          <Checkbox
            key={name}
            label={name}
            value={columns.includes(name)}
            onChange={(on) =>
              change({
                columns: on ? [...columns, name] : columns.filter((other) => other !== name),
              })
            }
          >
            <span class="muted">
              {dtype} {shape?.map(formatCount).join("×")}
            </span>
          </Checkbox>
        ))}
      </fieldset>
      <TextField
        label="Labels for the last axis"
        placeholder="x, y, z, or the path of an array"
        value={labels}
        onChange={(labels) => change({ labels })}
      />
      <div class="actions">
        <Button type="submit" look="primary">
          Show the table
        </Button>
      </div>
    </form>
  );
}

/** Says by hand how a group's arrays form a table. */
export function DeclareDialog({ file, path, initial }: Props) {
  const found = useAsync(
    async (call) => ({
      arrays: (await file.list(path, call)).filter(hasRows),
      suggestions: await file.suggest(path, call),
    }),
    [file],
  );
  return (
    <Dialog title={`Declare the layout of ${formatPath(path)}`}>
      <Await result={found}>
        {(lists) => <DeclareForm path={path} initial={initial} {...lists} />}
      </Await>
    </Dialog>
  );
}
