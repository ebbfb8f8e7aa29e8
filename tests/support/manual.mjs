// The manual's examples, and the files that they open.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fixture, root, tempDir } from "./files.mjs";
import { python } from "./python.mjs";

/** A small model, in which one row of one tensor has become NaN. */
const WRITE_CHECKPOINT = `
import sys, numpy as np
from safetensors.numpy import save_file
random = np.random.default_rng(0)
parts = {"attn.qkv": (192, 64), "attn.out": (64, 64), "mlp.up": (256, 64), "mlp.down": (64, 256)}
shapes = {f"layers.{k}.{part}.weight": shape for k in range(4) for part, shape in parts.items()}
shapes["embed.weight"] = (1000, 64)
tensors = {name: random.normal(0, shape[1] ** -0.5, shape).astype("f4") for name, shape in shapes.items()}
tensors["layers.2.mlp.up.weight"][7] = np.nan
save_file(tensors, sys.argv[1])`;

/** A new folder with the package installed, and with every file that an example names. */
export function readersFolder() {
  const folder = tempDir();
  cpSync(fixture("samples"), folder, { recursive: true });
  cpSync(fixture("faults/genes.h5ad"), join(folder, "genes.h5ad"));
  for (const name of ["leaky", "reviews.csv"]) {
    cpSync(join(root, "www/public/examples", name), join(folder, name), { recursive: true });
  }
  python(WRITE_CHECKPOINT, [join(folder, "model.safetensors")]);
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/deckle"));
  return folder;
}

/** The code of a page's examples in one language, as in `examplesIn("README.md", "js")`. */
export function examplesIn(page, language) {
  const block = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms");
  return Array.from(readFileSync(join(root, page), "utf8").matchAll(block), ([, code]) => code);
}
