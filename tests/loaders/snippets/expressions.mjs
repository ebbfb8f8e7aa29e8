// Expressions and figures over the columns that changes.py writes.

const lines = (text) => text.trim().split(/\s*[;\n]\s*/);

/** Those that start with "~" may differ from Python's in the last digits. */
export const TRANSLATED = {
  flat: lines(`
    n; kind; 7; "text"; None; 60 * 60 + n; row; row() % 2 == 0
    n + 1; n - x; n * n; n / 4; n / n; x / 0; n // 4; n % -4; x // 0.3; x % 2; ok + ok; big + n
    -n; 1 / -x; -x ** 2; (-x) ** 2; n - (n - 1); n ** 2; ~2 ** x; 1 - n - 2; x / (x * 2); big % 10
    n > 0; n != 2; x != 0.1; n = x; 0 <= n < 25; n > 0.5; ok == 1; ok != True; big == 1152921504606846977
    ok and n > 0; not ok; not ok or x > 0; !(n > 0 | ok) & x < 1; ok == (x > 0)
    kind == "cat"; kind != 'cat'; kind in ["cat", "lynx"]; kind not in ("dog",); n != [1, 2]; x.isin([0.1, 7])
    isnull(n); x.notna(); isnull(x / x); isnull(kind); notnull(n + 1)
    abs(n); abs(x); floor(x); floor(n); sqrt(x); ~log(n + 1); round(x); x.round(1); round(n, decimals=-1)
    where(ok, n, 0); where(n > 0, x, n); where(x > 0, "up", "down"); where(ok, big, None)
    where(kind == "lynx", "cat", kind); where(ok, x > 0, None); where(isnull(x), 0, x); x.where(x > 0, n)
    upper(kind); kind + "s"; len(kind); startswith(kind, "c")`),
  words: lines(String.raw`
    lower(word); word.str.upper(); strip(word); strip(word, "b "); len(word); word < "b"; word + kind
    contains(word, "."); contains(word, "SS", case=False); word.str.contains(r"\d$", regex=True)
    matches(word, "^\\w+$"); endswith(word, "2"); replace(word, ".", "\\1")
    replace(word, r"(\d)", r"<\1>", regex=True); replace(word, "A", "-", case=False)`),
  nested: lines(`
    scores; size; len(scores); isnull(scores); notnull(messages); len(tags) > 1; scores[0]; tags[-1]
    sum(scores); ~mean(scores); min(scores); max(counts); sum(counts); ~norm(scores); max(tags)
    any(scores > x); all(counts > 0); sum(counts > n); any(isnull(scores)); "a" in tags; 3 not in counts
    scores * 2; scores / max(scores); counts + n; upper(tags); where(isnull(scores), 0, scores)
    messages[-1].content; len(messages[0].content); any(messages.role == "bot"); messages.role`),
  arrays: lines(`
    small * small; -small; abs(small); single == 0.1; single * 0.1; single + small; single in [0.1, 0.2]
    pos; pos[2]; pos[-1] * single; ~norm(pos); argmax(pos); max(pos); ~mean(pos); ~sum(sqrt(pos))
    sum(pixels); ~mean(pixels); any(pixels > 250); all(pos > single); min(pixels - small)
    pixels / 255; pos > 0; where(pos > 0, pos, 0); ~pos / norm(pos); round(single * 5)`),
  cells: lines(`
    sum(X); ~mean(X); sum(X > 0); any(X > 1); ~norm(X); g1; X["g2"] + X[0]; obs/n / 2; ~log(X + 1); X * 2
    ~X / (sum(X) + 1);     ~norm(obsm/pos); small * 2`),
};

/** pandas would wrap, round or fail on these, or has no such function. */
export const COMPUTED = {
  flat: lines(`
    big * big // big; big > x; x ** n; n in [1, None]; inside(x, n, [(0, -1), (9, 0), (0, 30)])`),
  words: lines(String.raw`contains(word, kind); matches(word, r"\B")`),
  nested: lines("argmax(scores)"),
  arrays: lines("argmax(pixels); pixels in [1, 2]"),
  cells: lines("max(X); X + 1; all(X < 2); X * x"),
};

export const FIGURES = {
  flat: lines(`
    count(); count(n); count(kind); sum(n); sum(ok); ~sum(x); ~mean(n); ~mean(x > 0); ~mean(1 / x); min(n)
    max(big); max(x); min(ok); ~std(x); ~std(n, ddof=1); distinct(n); distinct(kind); sum(where(ok, n, 0))`),
  words: lines("min(word); distinct(lower(word)); max(len(word))"),
  nested: lines(`
    count(scores); sum(counts); ~mean(scores); max(tags); ~std(counts); distinct(tags); sum(len(tags))`),
  arrays: lines(
    "sum(small); ~sum(single); sum(pixels); ~mean(pos); min(pos); count(pos); ~std(pixels)",
  ),
  cells: lines("sum(X); ~mean(g1); sum(X > 0); ~mean(sum(X))"),
};

/** As the columns of a step, each named after its expression. */
export const named = (expressions) =>
  Object.fromEntries(
    expressions.map((text, k) => [`${text} #${k}`.replaceAll("/", "÷"), text.replace(/^~/, "")]),
  );
