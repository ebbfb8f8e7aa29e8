// Which system a vector is for. Its file's name is not trusted to say.
import * as csr from "./csr.mjs";
import * as human from "./human.mjs";
import * as labelled from "./labelled.mjs";
import * as sampler from "./sampler.mjs";
import * as slicing from "./slicing.mjs";

/** @param {import("./json.mjs").Json} vector */
export function findOperation({ op, input, args }) {
  // Only `construct` and `load` belong to two systems.
  const isRagged = op === "construct" ? input?.pointers : !args?.kind && !args?.container;
  const systems = isRagged ? [csr, labelled, human] : [labelled, human, csr];
  return [...systems, slicing, sampler].find(({ operations }) => Object.hasOwn(operations, op))
    ?.operations[op];
}
