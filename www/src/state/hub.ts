/** Addresses on the Hugging Face Hub. The package opens them; the page names them and asks for tokens. */
import { type HubPlace, hubPlace } from "deckle";

export const USUAL_HUB = "https://huggingface.co";

/** An `hf://` address stays text, since a `URL` would escape its path. */
export type Address = URL | string;

/** Throws if the text is no address. */
export const toAddress = (text: string, base?: string): Address =>
  /^hf:\/\//i.test(text) ? text : new URL(text, base);

export function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** What an input names on the Hub, if anything. Opening it tells of a misspelled address. */
export function hubPlaceOf(input: unknown, hub: string | undefined): HubPlace | undefined {
  try {
    return typeof input === "string" || input instanceof URL ? hubPlace(input, { hub }) : undefined;
  } catch {
    return undefined;
  }
}
