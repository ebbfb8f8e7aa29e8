"""Prints seeded regular expressions, and what `re` finds and replaces with them."""

import json
import random
import re
import unicodedata
import warnings

warnings.simplefilter("ignore")
rng = random.Random(16)
ATOMS = [*"aabb AKſé²İ.", r"\w", r"\W", r"\d", r"\s", r"\S", r"\n", "[^a]", r"[\w-]", "[a-z]"]
ASSERTIONS = ["^", "$", r"\b", r"\B", r"\A", r"\Z"]
REPEATS = ["*", "+", "?", "{2}", "{,2}", "{2,}", "*?", "+?", "??"]
SCRAPS = [*r"ab[]^-\\(){},|*+?.#: 018", "(?", "(?P<n>", "(?#", "(?x)", "(?i", "x41", "&&", "[:"]
ALPHABETS = ["ab", "ab \n", "aab \n\rAKk\u212aſsé²1٣\u0301_-ıİi\x1c", "ab[]^-\\{},# 01A\x01&:"]


def item(depth):
    if rng.random() < 0.15:
        return rng.choice(ASSERTIONS)
    atom = rng.choice(ATOMS)
    if depth and rng.random() < 0.25:
        atom = f"{rng.choice(['(', '(', '(?:', '(?i:', '(?s:'])}{alternatives(depth - 1)})"
    return atom + rng.choice(["", rng.choice(REPEATS)])


def alternatives(depth):
    sizes = rng.choices([0, 1, 2, 2, 3, 3], k=rng.choice([1, 1, 2, 3]))
    return "|".join("".join(item(depth) for _ in range(size)) for size in sizes)


def case(pattern, texts):
    try:
        compiled = re.compile(pattern)
    except re.error:
        return {"pattern": pattern}
    template = "<" + "".join(rf"\g<{group}>\t" for group in range(compiled.groups + 1)) + ">"
    found = [at for at, text in enumerate(texts) if compiled.search(text)]
    replaced = [compiled.sub(template, text) for text in texts]
    return {"pattern": pattern, "template": template, "found": found, "replaced": replaced}


texts = ["".join(rng.choices(letters, k=rng.randint(1, 8))) for letters in ALPHABETS * 8]
flags = ["", "", "", "(?i)", "(?a)", "(?ai)", "(?m)", "(?x)"]
patterns = [r"a*ab|a*b?", r"x*", r"|a", r"(?:(a)|b)*", r"\s$", r"[[:alpha:]]", r"(?a)aéb|\B"]
patterns += [rng.choice(flags) + alternatives(2) for _ in range(500)]
patterns += ["".join(rng.choices(SCRAPS, k=rng.randint(1, 6))) for _ in range(700)]

known = [chr(code) for code in range(0x20000) if unicodedata.category(chr(code))[0] != "C"]
everything = "".join([*map(chr, range(1, 160)), *known])
sets = [r"\w", r"\d", r"\s", r"\b.", r"(?a)\s", r"(?i)[a-z]", r"(?i)[Ⴀ-ẞα-ω]", r"(?i)[^\W\d]"]
left = {pattern: re.sub(pattern, "", everything) for pattern in sets}
cases = [case(pattern, texts) for pattern in patterns]
print(json.dumps({"texts": texts, "cases": cases, "everything": everything, "left": left}))
