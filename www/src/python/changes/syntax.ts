/** The structure of an expression that the package has accepted. It alone knows types and values. */
import type { Label } from "deckle";

/** No Python would be sure to give an expression's values, so the script gets those themselves. */
export class Unspelled extends Error {}

/** `text` is an expression for the node alone. An operator is a call of its symbol. */
export type Node = { text: string } & (
  | { kind: "constant" }
  | { kind: "name"; name: string }
  | { kind: "part"; whole: Node; key: Label }
  | { kind: "list"; items: Node[] }
  | { kind: "call"; name: string; operands: Node[]; keywords: Map<string, Node> }
);

const LETTER = String.raw`[\p{Alphabetic}\p{N}_]`;
const token = (pattern: string) => new RegExp(String.raw`\s*(${pattern})`, "iuy");
const word = (words: string) => `(?:${words})(?!${LETTER})`;

const DIGITS = String.raw`\d[\d_]*`;
const NUMBER = word(String.raw`(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?`);
const LITERAL = token(String.raw`${NUMBER}|r?"(?:[^"\\]|\\[^])*"|r?'(?:[^'\\]|\\[^])*'`);
const CONSTANT = /^(true|false|none|null|nan|inf|infinity)$/i;
const QUOTED_NAME = token("`(?:[^`]|``)*`");
const PLAIN_TEXT = token(String.raw`"[^"\\]*"|'[^'\\]*'`);
const WORD = token(`${LETTER}+`);
const PATH = token(`${LETTER}+(?:[/.]${LETTER}+)*`);
const KEYWORD = token(String.raw`${LETTER}+(?=\s*=(?!=))`);
const WITH_KEYWORDS = /^(contains|matches|replace|startswith|endswith|round)$/;
const OR = token(String.raw`${word("or")}|\|\|?`);
const AND = token(`${word("and")}|&&?`);
const NOT = token(`${word("not")}|~|!`);
const COMPARISON = token(`[=!<>]=|[<>=]|${word(String.raw`(?:not\s+)?in`)}`);
const SUM = token("[-+]");
const PRODUCT = token("//|[*/%]");
const POWER = token(String.raw`\*\*`);
const DOT = token(String.raw`\.str\.(?=${LETTER}+\s*\()|\.`);

const isConstant = (node: Node): boolean =>
  node.kind === "constant" || (node.kind === "list" && node.items.every(isConstant));

function call(name: string, operands: Node[], text: string, keywords = new Map()): Node {
  if (operands.length && operands.every(isConstant)) return { kind: "constant", text };
  return { kind: "call", name, operands, keywords, text };
}

const bracketed = ({ kind, text }: Node) => (kind === "list" ? text : `(${text})`);
const prefix = (name: string, only: Node) => call(name, [only], `${name} ${bracketed(only)}`);
const infix = (name: string, ...pair: [Node, Node]) =>
  call(name, pair, pair.map(bracketed).join(` ${name} `));

const unquoted = (name: string) => name.slice(1, -1).replaceAll("``", "`");

class Parser {
  #at = 0;

  /** `isName` tells whether `a/b` is one name or a division. */
  constructor(
    readonly text: string,
    readonly isName: (name: string) => Promise<boolean>,
  ) {}

  async whole(): Promise<Node> {
    const node = await this.#disjunction();
    if (this.text.slice(this.#at).trim()) throw new Unspelled();
    return node;
  }

  async #disjunction(): Promise<Node> {
    let left = await this.#conjunction();
    while (this.#take(OR)) left = infix("or", left, await this.#conjunction());
    return left;
  }

  async #conjunction(): Promise<Node> {
    let left = await this.#negation();
    while (this.#take(AND)) left = infix("and", left, await this.#negation());
    return left;
  }

  async #negation(): Promise<Node> {
    return this.#take(NOT) ? prefix("not", await this.#negation()) : this.#comparison();
  }

  /** `a < b < c` means `a < b and b < c`. */
  async #comparison(): Promise<Node> {
    let left = await this.#sum();
    const links: Node[] = [];
    for (let sign = this.#take(COMPARISON); sign; sign = this.#take(COMPARISON)) {
      const right = await this.#sum();
      const link = infix(/in$/i.test(sign) ? "in" : sign.replace(/^=$/, "=="), left, right);
      links.push(/^not/i.test(sign) ? prefix("not", link) : link);
      left = right;
    }
    return links.length ? links.reduce((all, link) => infix("and", all, link)) : left;
  }

  #sum = () => this.#folded(SUM, () => this.#folded(PRODUCT, () => this.#signed()));

  async #folded(signs: RegExp, operand: () => Promise<Node>): Promise<Node> {
    let left = await operand();
    for (let sign = this.#take(signs); sign; sign = this.#take(signs)) {
      left = infix(sign, left, await operand());
    }
    return left;
  }

  async #signed(): Promise<Node> {
    if (this.#take(SUM) === "-") return prefix("-", await this.#signed());
    const base = await this.#suffixed();
    return this.#take(POWER) ? infix("**", base, await this.#signed()) : base;
  }

  /** Components, fields, and functions that are written as methods. */
  async #suffixed(): Promise<Node> {
    const start = this.#at;
    let node = await this.#atom();
    for (;;) {
      let key: Label;
      if (this.#accept("[")) {
        key = this.#component();
        this.#require("]");
      } else if (this.#take(DOT)) {
        key = this.#word();
        if (this.#accept("(")) {
          node = await this.#function(key, start, node);
          continue;
        }
      } else {
        return node;
      }
      node = { kind: "part", whole: node, key, text: this.#since(start) };
    }
  }

  #component(): Label {
    const position = this.#take(token(String.raw`-?\d+`));
    return position ? Number(position) : (this.#take(PLAIN_TEXT)?.slice(1, -1) ?? this.#word());
  }

  #word(): string {
    const quoted = this.#take(QUOTED_NAME);
    const name = quoted ? unquoted(quoted) : this.#take(WORD);
    if (name === undefined) throw new Unspelled();
    return name;
  }

  async #atom(): Promise<Node> {
    const start = this.#at;
    if (this.#take(LITERAL)) return { kind: "constant", text: this.#since(start) };
    const quoted = this.#take(QUOTED_NAME);
    if (quoted) return { kind: "name", name: unquoted(quoted), text: quoted };
    const close = this.#accept("[") ? "]" : this.#accept("(") && ")";
    if (close) {
      const { items } = await this.#items(close);
      const text = this.#since(start);
      const isBracketed = close === ")" && items.length === 1 && !/,\s*\)$/.test(text);
      return isBracketed ? (items[0] as Node) : { kind: "list", items, text };
    }
    const name = await this.#name();
    if (this.#accept("(")) return this.#function(name, start);
    if (await this.isName(name)) return { kind: "name", name, text: name };
    if (CONSTANT.test(name)) return { kind: "constant", text: name };
    return call(name, [], name);
  }

  /** The longest `a/b.c` that names something, or else the first word. */
  async #name(): Promise<string> {
    let name = this.#take(PATH);
    if (name === undefined) throw new Unspelled();
    while (/[/.]/.test(name) && !(await this.isName(name))) {
      const shorter: string = name.replace(/[/.][^/.]*$/, "");
      this.#at -= name.length - shorter.length;
      name = shorter;
    }
    return name;
  }

  /** `owner` is what a method is called on. */
  async #function(written: string, start: number, owner?: Node): Promise<Node> {
    const name = written.toLowerCase();
    const { items, keywords } = await this.#items(")", WITH_KEYWORDS.test(name));
    if (owner) items.splice(name === "where" ? 1 : 0, 0, owner);
    return call(name, items, this.#since(start), keywords);
  }

  async #items(close: string, hasKeywords = false) {
    const [items, keywords] = [[] as Node[], new Map<string, Node>()];
    while (!this.#accept(close)) {
      const keyword = hasKeywords && this.#take(KEYWORD);
      if (keyword) this.#require("=");
      const item = await this.#disjunction();
      if (keyword) keywords.set(keyword.toLowerCase(), item);
      else items.push(item);
      if (this.#accept(",")) continue;
      this.#require(close);
      break;
    }
    return { items, keywords };
  }

  #since = (start: number) => this.text.slice(start, this.#at).trim();

  #take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (match) this.#at = pattern.lastIndex;
    return match?.[1];
  }

  #accept = (mark: string) => this.#take(token(`[${mark.replace("]", "\\]")}]`)) !== undefined;

  #require(mark: string): void {
    if (!this.#accept(mark)) throw new Unspelled();
  }
}

export const parse = (text: string, isName: Parser["isName"]) => new Parser(text, isName).whole();
