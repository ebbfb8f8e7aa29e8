/**
 * The rows for which expressions are translated. The package is asked for each type and constant,
 * and whether any row has a value on which pandas would part from it.
 */
import {
  type CallOptions,
  type Column,
  DeckleError,
  type Scalar,
  type Table,
  toList,
} from "deckle";
import { borrow } from "../../state/tables";
import { evaluate, evaluated, toNumbers } from "../numbers";
import { NoScript, type Script } from "../script";
import { dictionaryOf } from "../spelling";
import type { Subset } from "../subset";
import { Unspelled } from "./syntax";
import { type Term, type Type, typeOf } from "./terms";

const isRefusal = (error: unknown) =>
  error instanceof Unspelled ||
  error instanceof NoScript ||
  (error instanceof DeckleError &&
    ["argument", "not-found", "syntax", "limit"].includes(error.code));

const ofRows = (test: string, of?: Term) => (of?.source ? `any(${test})` : `(${test})`);

export class Scope {
  /** The entries of `data`, and their Python. */
  #inputs = new Map<string, string>();
  #hazards: string[] = [];

  /** `table` has the rows and the columns of `subset`. */
  constructor(
    readonly table: Table,
    readonly subset: Subset,
    readonly script: Script,
    readonly call: CallOptions,
  ) {}

  /** What `translate` gives, or `undefined` if that would not be sure to have deckle's values. */
  async attempt<T>(translate: () => Promise<T>): Promise<T | undefined> {
    const inputs = new Map(this.#inputs);
    this.#hazards = [];
    try {
      const result = await translate();
      if (!this.#hazards.length || !(await this.holds(this.#hazards.join(" or ")))) return result;
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
    this.#inputs = inputs;
    return undefined;
  }

  /** Gives up if a test holds for some row. With `of`, it is a test of that term's values. */
  forbid(test: string, of?: Term): void {
    this.#hazards.push(ofRows(test, of));
  }

  holds(test: string, of?: Term): Promise<boolean> {
    return borrow(this.table.filter(ofRows(test, of), this.call), async ({ length }) => length > 0);
  }

  async isName(name: string): Promise<boolean> {
    try {
      return await borrow(this.table.extract([name], this.call), async () => true);
    } catch (error) {
      if (isRefusal(error)) return false;
      throw error;
    }
  }

  formOf(text: string): Promise<Column> {
    return evaluated(this.table, text, this.call, async (_, column) => column);
  }

  async typeOf(text: string): Promise<Type> {
    const type = typeOf(await this.formOf(text));
    if (!type) throw new Unspelled();
    return type;
  }

  async constantOf(text: string): Promise<Scalar> {
    if (!this.table.length) throw new Unspelled();
    const first = this.table.select(0, this.call);
    const values = await borrow(first, (one) => evaluate(one, text, this.call));
    return (toList(values) as Scalar[])[0] ?? null;
  }

  async rowNumbers(): Promise<string> {
    return this.script.array("row", toNumbers(await evaluate(this.table, "row()", this.call)));
  }

  /** Makes some Python an entry of `data`, and gives the entry's name. */
  input(name: string, code: string): string {
    let free = name;
    while ((this.#inputs.get(free) ?? code) !== code) free += "_";
    this.#inputs.set(free, code);
    return free;
  }

  writeInputs(): void {
    this.script.write(this.#inputs.size > 0 && `data = ${dictionaryOf([...this.#inputs])}`);
  }
}
