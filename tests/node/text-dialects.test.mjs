// Separators, headers, quotes and rows: a text reads right, or has a note that leads there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { corpus, fixture, needsCorpus } from "../support/index.mjs";
import { clean, expectedColumns, fault, noted, read, repeat } from "./text/read.mjs";

test("clean files have no notes, with or without dates", async () => {
  const texts = [
    ...["sentences.tsv", "sentences.jsonl"].map((name) => readFileSync(fixture("samples", name))),
    readFileSync(fixture("awkward/byte_order_mark.csv")),
    "name,city\nAnn,Oslo\nBo,Rome\nCy,Bern\n",
    "zip,n\n02134,1\n94110,2\n10001,NA\n60601,4",
    "land,n\nDE,1\nNA,2\nFR,3\n",
    '"","x","y"\n"1",1.5,"a"\n"2",NA,NA\n',
    'id,json\n1,"{""a"": ""say \\""hi\\""""}"\n2,"[1, 2]"\n',
    'id,text\n1,"two\nlines"\n2,"a, b"\n',
    'id\ttext\n1\t"two\nlines"\n2\tplain\n',
    `id,tags\n${repeat(30, (at) => `${at},a;b\n`)}`,
    "a;b\n1,5;2,25\n3,125;4\n;\n;\n",
    "1,2,3\n4,5,6\n",
    "when,path\n2024-01-31,C:\\data\\\n2024-02-01,D:\\\n",
    "<unk>\n<s>\n</s>\nthe\nof\n",
    "word\tlabel\nEU\tORG\n\nPeter\tPER\n",
  ];
  for (const text of texts) {
    await clean(text);
    await clean(text, { dates: true });
  }
});

test("decimal commas are never taken for separators", async () => {
  assert.deepEqual(await clean(fault("comma_in_header.csv")), {
    product: ["A", "B", "C"],
    "price, EUR": [1.5, 2.75, 3.1],
  });
  const titled = await clean(fault("comma_in_title.csv"));
  assert.deepEqual(Object.keys(titled), ["Ort", "Temperatur", "Anzahl"]);
  assert.deepEqual(titled.Temperatur.slice(0, 2), [-5, -3.63]);
  assert.equal(titled.Ort.length, 30);
  assert.deepEqual(Object.values(await clean(fault("title_no_header.csv"))), Object.values(titled));
  for (const separator of [";", "\t", "|"]) {
    for (const top of ["", "Prices\n", "Prices, net\n", "Prices, net\nas of May, 2024\n\n"]) {
      for (const header of ["", "item;price\n", "item;price, EUR\n", "item, short;price\n"]) {
        const text = `${top}${header}A;1,5\nB;2,75\nC;3,1\n`.replaceAll(";", separator);
        const { columns } = await read(text, { name: "prices.csv" });
        assert.deepEqual(Object.values(columns)[1], [1.5, 2.75, 3.1], text);
      }
    }
  }
});

test("a separator that fits as well is offered", async () => {
  const tie = await noted("a;b,c\nx;y,z\nu;v,w\n", "ambiguous-dialect", /line 1 .* ';'/);
  assert.deepEqual(tie.columns, { "a;b": ["x;y", "u;v"], c: ["z", "w"] });
  assert.deepEqual(tie.others, [{ a: ["x", "u"], "b,c": ["y,z", "v,w"] }]);

  const lists = await noted("ids,n\n1;2,5\n3;4,7\n5;6,9\n", "ambiguous-dialect", /';'/);
  assert.deepEqual(lists.columns, { ids: ["1;2", "3;4", "5;6"], n: [5, 7, 9] });

  const lone = await noted("price, EUR\n1,5\n2,75\n", "ambiguous-dialect", /one cell/);
  assert.deepEqual(lone.others, [{ "price, EUR": [1.5, 2.75] }]);
  const commented = await noted("# x\n1,2\n3,4\n10,20\n", "ambiguous-dialect", /one cell/);
  assert.deepEqual(Object.values(commented.columns), [
    [1, 3, 10],
    [2, 4, 20],
  ]);
  assert.deepEqual(commented.others, [{ "# x": [1.2, 3.4, 10.2] }]);
  const titled = "x\n\n1,2\n3,4\n10,20\n";
  const { columns, notes } = await read(titled);
  assert.deepEqual(columns, { x: [1.2, 3.4, 10.2] });
  assert.match(notes[0].message, /between two integers/);
  assert.deepEqual((await read(titled, notes[0].options)).columns, commented.columns);
  assert.deepEqual(await clean("sep=;\na;b,c\nx;y,z\n"), { a: ["x"], "b,c": ["y,z"] });
});

test("sentences that commas cut unevenly are offered whole", async () => {
  const lines = ["Well, yes", "No", "Red, green, and blue", "Fine"];
  const { notes } = await read(`${lines.join("\n")}\n`, { header: false });
  assert.match(notes[0].message, /each line may be one cell/);
  assert.deepEqual(await clean(lines.join("\n"), notes[0].options), { 0: lines });
});

test("a first row like the others is data, or has a note", async () => {
  assert.equal((await clean(fault("barcodes.tsv.gz")))[0].length, 120);
  assert.equal((await clean("ENSG001234\tTP53\nENSG001235\tMYC\nENSG001236\tA1BG\n"))[1].length, 3);
  for (const text of [
    "cat_1.jpg,cat\ndog_20.jpg,dog\nowl_3.jpg,owl\n",
    "ACGTACGT\nTTGACCAA\nGGCATTCA\n",
    "It is a fine day.\tgood\nThe bus was late again.\tbad\nWe had no luck.\tpoor\n",
    "ham\tsee you\nspam\twin now\nham\tok\n",
  ]) {
    const { columns, others } = await noted(text, "ambiguous-dialect", /^Line 1, .* the header/);
    assert.deepEqual([Object.values(columns)[0].length, others[0][0].length], [2, 3]);
  }
  const counted = await noted("7,8,9\n1,5,2\n", "ambiguous-dialect", /^Line 1, .* as data/);
  assert.deepEqual(counted.others, [{ 7: [1], 8: [5], 9: [2] }]);
  for (const text of ["# made by hand\nname\nann\n", "# one, two\nname,town\nann,Ulm\n"]) {
    const { others } = await noted(text, "ambiguous-dialect", /title above the header on line 2/);
    assert.deepEqual(others[0].name, ["ann"]);
  }
  const grouped = await noted("L,,R,\na,b,c,d\n1,2,3,4\n", "ambiguous-dialect", /as a title/);
  assert.deepEqual(grouped.others[0].L, ["a", "1"]);
});

test("quotes that swallow rows are text between tabs, wherever they are", async () => {
  const stray = await noted(fault("stray_quotes.tsv"), "ambiguous-dialect", /line 3/);
  assert.deepEqual(stray.columns, expectedColumns("stray_quotes.tsv"));
  assert.equal(stray.others[0].index.length, 4);
  assert.deepEqual(await clean(fault("stray_quotes.tsv"), { quote: false }), stray.columns);

  const rows = repeat(9000, (at) => `${at}\tsome words\tmore\n`);
  const late = `n\ta\tb\n${rows}1\t"Go\tx\n2\ty\tz\n3\tw\tnow"\n`;
  const { columns } = await noted(late, "ambiguous-dialect", /line 9002/);
  assert.deepEqual(columns.a.slice(-3), ['"Go', "y", "w"]);
  const within = await noted('n\ta\tb\n1\t"Go\tnow"\n2\tx\ty\n', "ambiguous-dialect", /line 2/);
  assert.deepEqual(within.columns.b, ['now"', "y"]);
  const mixed = await noted('a\tb\n"Hi"\t1\n"Go," he said\t2\n', "ambiguous-dialect", /line 3/);
  assert.deepEqual([mixed.columns.a[0], mixed.others[0].a[0]], ["Hi", '"Hi"']);
});

test("a quoted cell that only looks like rows stays whole", async () => {
  const cell = '"a\tb\nc"';
  const whole = "a\tb\nc";
  assert.equal((await clean(`s\tt\n${cell}\tx\n"say ""hi"""\ty\n`)).s[0], whole);
  for (const others of ["d\t1\n", repeat(9, () => "d\tx\n")]) {
    const text = `s\tt\n${cell}\t${others.at(-2)}\n${others}`;
    assert.equal((await noted(text, "ambiguous-dialect", /line 2/)).columns.s[0], whole);
  }
});

test("between commas they enclose a cell, with a note", async () => {
  const text = 'n,a\n1,"Go\n2,x\n3,now"\n';
  const { columns, others } = await noted(text, "ambiguous-dialect", /line 2/);
  assert.deepEqual([columns.n, others[0].n], [[1], [1, 2, 3]]);
  assert.deepEqual(await clean('token\nthe\n"\nof\n'), { token: ["the", '"', "of"] });
  await assert.rejects(read('n,a\n1,"Go\n2,x\n'), { code: "corrupt", message: /Line 2 .*`quote`/ });
});

test("quotes may be escaped with backslashes, wherever they first are", async () => {
  const name = "backslash_quotes.csv";
  assert.deepEqual(await clean(fault(name)), expectedColumns(name));
  const rows = repeat(9000, (at) => `${at},"plain, text"\n`);
  for (const [cell, value] of [
    ['"a 24\\" screen"', 'a 24" screen'],
    ['"24\\""', '24"'],
    ['"24\\", wide"', '24", wide'],
    ['"\\"C:\\\\\\""', '"C:\\"'],
  ]) {
    assert.equal((await clean(`n,a\n${rows}1,${cell}\n`)).a.at(-1), value);
  }
  const bare = await noted('n,a\n1,24\\" wide\n', "ambiguous-dialect", /line 2/);
  assert.deepEqual(bare.others[0].a, ['24" wide']);
});

test("the options `quote` and `escape` choose the marks", async () => {
  const text = "a,n\n'x, y',1\n'it''s',2\n";
  assert.deepEqual(await clean(text, { quote: "'" }), { a: ["x, y", "it's"], n: [1, 2] });
  const offered = await noted("'a','n'\n'x',1\n", "ambiguous-dialect", /apostrophes/);
  assert.deepEqual(offered.others, [{ a: ["x"], n: [1] }]);
  assert.deepEqual(await clean("a,n\nx\\,y\\\\,1\n", { quote: false, escape: "\\" }), {
    a: ["x,y\\"],
    n: [1],
  });
  assert.deepEqual((await clean('a,n\n"x""y",1\n', { escape: '"' })).a, ['x"y']);
});

test("rows of nothing but separators are skipped with a note, or kept", async () => {
  const name = "blank_rows.csv";
  const { columns, others } = await noted(fault(name), "skipped-rows", /^2 rows.* line 3/, {
    dates: true,
  });
  assert.deepEqual([columns.temp, others], [[20.5, 21, 22.5], [expectedColumns(name)]]);
  assert.deepEqual(await clean(fault(name), { blankRows: "skip" }), columns);
  assert.deepEqual(await clean('"x"\n"1"\n""\n"3"\n'), { x: [1, null, 3] });
  const lone = await noted("x\n1\n\n3\n", "skipped-rows", /line 3/);
  assert.deepEqual(lone.others, [{ x: [1, null, 3] }]);
});

test("long rows keep their extra cells", async () => {
  const name = "extra_cells.tsv";
  const { columns } = await noted(fault(name), "uneven-rows", /^5 rows.* line 22/);
  const { 7: first, 8: second, ...own } = columns;
  assert.deepEqual(own, expectedColumns(name));
  assert.deepEqual([first[20], first[21], second[21]], [null, "source-one.txt", "source-two.txt"]);
  const named = await noted("a,b\n1,2\n3,4,5\n6,7\n", "uneven-rows", /line 3 has more/);
  assert.deepEqual(named.columns, { a: [1, 3, 6], b: [2, 4, 7], "Unnamed: 2": [null, 5, null] });
});

test("a short row has a note, and a last one may have been cut off", async () => {
  const rows = "a,b,c\n1,2,3\n4,5,6\n";
  await noted(`${rows}7\n8,9,1\n`, "uneven-rows", /line 4 has fewer[^.]*\.[^.]*\.$/);
  for (const end of ["7", "7,", "7,8", "7,8,"]) {
    await noted(rows + end, "uneven-rows", /line 4, .* cut off/);
  }
  await clean(`${rows}7,8,\n`);
  const { notes } = await read(`${rows}Total,7,9\n`);
  assert.deepEqual(
    notes.map(({ code }) => code),
    ["totals-row", "mostly-numbers"],
  );
  assert.match(notes[1].message, /`Total` on line 4/);
  for (const label of ["Total", "Total (all)", "Gesamtergebnis"]) {
    await noted(`who,n\nx,1\ny,2\n${label},3\n`, "totals-row", /line 4/);
  }
});

test("what is no table is refused by name", async () => {
  for (const [text, name] of [
    ["1 1:0.5 7:2\n-1 3:1\n", /libsvm/],
    ["# made by a tool\n2 qid:1 1:0.5 2:1 # a\n", /libsvm/],
    ["%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 0.5\n", /Matrix Market/],
    ["% iris\n@RELATION iris\n@ATTRIBUTE a REAL\n@DATA\n1\n", /ARFF/],
    ['<svg width="9">\n<path d="M0,0 L1,1"/>\n</svg>\n', /SVG/],
    ["<annotation>\n  <size>3</size>\n  text\n</annotation>\n", /XML/],
    [`<table>\n${repeat(9000, (at) => `<tr><td>${at}</td></tr>\n`)}`, /HTML/],
  ]) {
    for (const bytes of [text, gzipSync(text)]) {
      await assert.rejects(read(bytes), { code: "format", message: name });
    }
  }
  const times = await noted("1 12:30\n2 13:45\n", "ambiguous-dialect", /spaces/, { header: false });
  assert.deepEqual(times.columns, { 0: ["1 12:30", "2 13:45"] });
  assert.deepEqual(times.others, [{ 0: [1, 2], 1: ["12:30", "13:45"] }]);
});

test("a name is a hint under any suffix of compression", async () => {
  for (const name of ["a.jsonl.zst", "A.JSONL.GZ", "v1.2.ndjson.zstd"]) {
    assert.deepEqual(await clean('"x"\n"y"\n', { name }), { values: ["x", "y"] });
  }
});

test("the public text files read right, or are refused by name", needsCorpus, async () => {
  const bytes = (name) => readFileSync(corpus("libraries", name));
  await assert.rejects(read(bytes("digits.libsvm")), { message: /libsvm/ });
  await assert.rejects(read(bytes("tenx/matrix.mtx.gz")), { message: /Matrix Market/ });
  assert.equal((await clean(bytes("tenx/barcodes.tsv.gz")))[0].length, 120);
  assert.equal((await clean(bytes("tenx/features.tsv.gz")))[0].length, 30);
  const iris = await clean(bytes("iris_columns.json"));
  assert.deepEqual([iris.sepal_length.length, iris.sepal_length[0]], [150, 5.1]);
  assert.deepEqual(await clean(bytes("iris_split.json")), iris);
});

test("a first row is not taken for names because its numbers are missing", async () => {
  for (const cells of ["NA", "?", "NaN", ""]) {
    const text = `Ann,${cells}\nBob,3\nCy,5\n`;
    const { columns, notes } = await read(text);
    const whole = 0 in columns ? columns : (await read(text, notes[0].options)).columns;
    assert.deepEqual(whole[0], ["Ann", "Bob", "Cy"], text);
  }
  const { columns } = await read("Ann,?,1.5\nBob,3,2.5\nCy,5,3.5\n");
  assert.deepEqual(columns[2], [1.5, 2.5, 3.5]);
});

test("a list of words or of short sentences may have no header", async () => {
  const classes = "tench\ngoldfish\nshark\n";
  const { notes } = await read(classes, { name: "classes.txt" });
  assert.deepEqual(await clean(classes, notes[0].options), { 0: ["tench", "goldfish", "shark"] });
  const pairs = await noted(
    "Go.\tVa !\nHi.\tSalut !\nWho?\tQui ?\n",
    "ambiguous-dialect",
    /sentence/,
  );
  assert.deepEqual(pairs.others[0][0], ["Go.", "Hi.", "Who?"]);
});

test("pandas' header is known in quotes, and after its index", async () => {
  assert.deepEqual(await clean('"0","1"\n"0.5","1.5"\n"2.5","3.5"\n'), {
    0: [0.5, 2.5],
    1: [1.5, 3.5],
  });
  assert.deepEqual((await clean(",file1\n0,img7\n1,img8\n2,img9\n")).file1.length, 3);
});

test("spaces are offered where they cut every line alike", async () => {
  const listed = await noted("path label\ncat.jpg 0\ndog.jpg 1\n", "ambiguous-dialect", /spaces/);
  assert.deepEqual(listed.others, [{ path: ["cat.jpg", "dog.jpg"], label: [0, 1] }]);
  const fromR = '"x" "g"\n"1" 1.5 "a b"\n"2" NA "c"\n';
  assert.deepEqual(await clean(fromR, (await read(fromR)).notes[0].options), {
    "Unnamed: 0": ["1", "2"],
    x: [1.5, null],
    g: ["a b", "c"],
  });
  await clean("room\nHall 1\nHall 2\n");
});

test("quotes that make a header of several rows, or a cell of each, have a note", async () => {
  const text = '"Go\tleft\nstay\there\nnow"\tright\nwait\tthere\n';
  const joined = await noted(text, "ambiguous-dialect", /one header/);
  assert.deepEqual(joined.others[0].left, ["here", "right", "there"]);
  await noted('"a,b"\r\n"x,2"\r\n"y,4"\r\n', "ambiguous-dialect", /whole line stands in quotes/);
  await clean('"price\n(EUR)",n\n1,2\n');
});

test("an accountant's debts are numbers with a unit", async () => {
  await noted("item,sum\na,$12.00\nb,($35.00)\nc,$(5.00)\n", "mostly-numbers", /has a unit/);
});
