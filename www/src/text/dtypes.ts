import type { DType, Form } from "deckle";

export const isTime = (dtype: DType) => /^(datetime|timedelta)/.test(dtype);
export const isFloat = (dtype: DType) => dtype.includes("float");
export const isInteger = (dtype: DType) => /^u?int/.test(dtype);
export const isNumber = (dtype: DType) => isFloat(dtype) || isInteger(dtype);

/** The form of the elements, within any lists. */
export const innermost = (form: Form): Form => (form.items ? innermost(form.items) : form);

/** How many elements one row, or one item, of this form has. */
export const elementsPerRow = ({ shape }: Form) => shape.slice(1).reduce((a, b) => a * b, 1);

/** A column's type for one row, such as `float32[3]` or `list<int32>`. */
export function formatType(form: Form): string {
  if (form.items) return `list<${formatType(form.items)}>`;
  const stored = form.zone ? form.dtype.replace("]", `, ${form.zone}]`) : form.dtype;
  const name = form.kind === "categorical" ? "category" : `${form.members ? "enum " : ""}${stored}`;
  const shape = form.shape.length > 1 ? `[${form.shape.slice(1).join("×")}]` : "";
  if (form.kind === "record") return `record${shape}`;
  return `${form.kind === "sparse" ? "sparse " : ""}${name}${shape}`;
}
