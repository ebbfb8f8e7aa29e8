// What the vectors leave out: JavaScript's own kinds of input, and bad input.
import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import {
  CSRBatch,
  CSRData,
  DeckleError,
  HumanData,
  LabelSampler,
  LabelTensor,
  ready,
  slicing,
  toList,
} from "deckle";

before(() => ready());

const refuses = (action, code, message) =>
  assert.throws(action, { name: "DeckleError", code, message });

describe("CSRData", () => {
  const make = () => new CSRData([0, 2, 2, 5], [Int16Array.of(1, 0, 4, 2, 3), [..."abcde"]]);

  test("takes typed arrays, nested arrays and values, and copies them", () => {
    const given = Float32Array.of(9, 1, 2, 3).subarray(1);
    const set = new CSRData(BigInt64Array.of(0n, 1n, 3n), [
      given,
      [[1], [], [2, 3]],
      { dtype: "bool", shape: [3], data: [true, false, true] },
    ]);
    given.fill(0);
    assert.deepEqual(set.select(1).values.map(toList), [
      [2, 3],
      [[], [2, 3]],
      [false, true],
    ]);
    assert.ok(new CSRData(set.pointers, set.values).equals(set));
  });

  test("selects from more groups than are checked at once", () => {
    const count = 100_000;
    const pointers = Float64Array.from({ length: count + 1 }, (_, k) => 2 * k);
    const set = new CSRData(pointers, [Int32Array.from({ length: 2 * count }, (_, k) => k)]);
    assert.deepEqual(toList(set.select([-1, 7, 7]).values[0]), [199_998, 199_999, 14, 15, 14, 15]);
  });

  test("gives nested sets and batches their classes", () => {
    const batch = CSRBatch.fromList([
      new CSRData([0, 3], [make()]),
      new CSRData([0, 1, 3], [make()]),
    ]);
    assert.ok(batch.values[0] instanceof CSRBatch);
    assert.equal(batch.select(0).constructor, CSRData);
    assert.ok(batch.toList()[1].values[0].equals(make()));
  });

  test("batches an empty array without taking its default dtype", () => {
    const batch = CSRBatch.fromList([new CSRData([0], [[], []]), make()]);
    assert.deepEqual(
      batch.values.map(({ dtype }) => dtype),
      ["int16", "str"],
    );
  });

  test("compares values exactly, whatever their dtypes", () => {
    const of = (column) => new CSRData([0, 1], [column]);
    assert.ok(of(Uint8Array.of(3)).equals(of(Float64Array.of(3))));
    assert.ok(!of([2n ** 53n + 1n]).equals(of(Float64Array.of(2 ** 53))));
    assert.ok(!of([Number.NaN]).equals(of([Number.NaN])));
  });

  test("names what is wrong", () => {
    refuses(() => new CSRData([0, 3, 2]), "argument", /fall from 3 to 2 at group 1/);
    refuses(() => new CSRData([0, 1.5]), "argument", /integers, but found 1.5/);
    refuses(() => new CSRData([0, 2], [[1, 2, 3]]), "argument", /Column 0 has 3 rows for 2 items/);
    refuses(() => new CSRData([0, 2], [1, 2]), "argument", /Column 0 is a lone value/);
    refuses(() => new CSRBatch([0, 0], [], { batchSizes: [2] }), "argument", /add up to 2, for 1/);
    refuses(() => CSRData.fromDense([0, 2 ** 40]), "argument", /skip 1/);
    refuses(() => make().select(3), "index", /Use 0 to 2/);
    refuses(() => make().insertEmptyGroups([0, 1, 2 ** 40]), "limit", /memory/);
    refuses(() => make().reindexGroups([0, -1, 2]), "argument", /negative/);
    refuses(() => new CSRData([0, 2], [[0, 1]]).clusterSelect([0, 0]), "argument", /listed twice/);
    refuses(() => new CSRData([0, 2 ** 40]).indices, "limit", /memory/);
  });
});

describe("LabelTensor", () => {
  const make = () =>
    new LabelTensor(
      [
        [0, 0.5],
        [1, 1.5],
        [2, 2.5],
      ],
      ["x", "pressure"],
    );

  test("indexes as Python does", () => {
    assert.deepEqual(toList(make().get(-1).values), [2, 2.5]);
    assert.deepEqual(toList(make().get(1).get(1).values), 1.5);
    assert.deepEqual(make().get("pressure", "x").labels, ["pressure", "x"]);
    assert.deepEqual(make().get([true, false, true], "...", 0).shape, [2, 1]);
    assert.deepEqual(make().get({ step: -2 }).axes[0], {
      name: null,
      labels: [2, 0],
      implicit: true,
    });
    assert.deepEqual(
      make()
        .extract({ 0: Int32Array.of(2), "-1": "x" })
        .axes.map(({ labels }) => labels),
      [[2], ["x"]],
    );
  });

  test("keeps the axes of values that were read from a file", () => {
    const axes = [
      { name: null, labels: null },
      { name: "field", labels: ["u", "v"] },
    ];
    assert.deepEqual(
      new LabelTensor({ ...make().values, axes }).extract({ field: "v" }).shape,
      [3, 1],
    );
  });

  test("prints as a table", () => {
    const lines = [
      "LabelTensor float32 [2, 2]",
      "     x  pressure",
      "1  1.0       1.5",
      "2  2.0       2.5",
    ];
    assert.equal(`${make().get({ start: 1 }).cast("float32")}`, lines.join("\n"));
  });

  test("names what is wrong", () => {
    refuses(() => make().extract("presure"), "not-found", /Did you mean "pressure"/);
    refuses(() => make().extract({ 0: { stop: 2 ** 50 } }), "not-found", /no label "3"/);
    refuses(() => make().get(0, "x"), "argument", /cannot be mixed/);
    refuses(() => make().get("...", 0, "..."), "index", /only one/);
    refuses(() => make().cast("float"), "argument", /not a dtype/);
    refuses(() => LabelTensor.cat([make(), make().values]), "argument", /Expected a LabelTensor/);
    refuses(() => new LabelTensor([[1], [2, 3]]), "argument", /rectangular/);
    refuses(() => new LabelTensor([1], { 0: { dof: ["x"] } }), "argument", /name, labels/);
    refuses(
      () => new LabelTensor([1, 2], [1, "a"]).sortLabels(),
      "argument",
      /mix text and integers/,
    );
  });
});

describe("slicing", () => {
  test("tells a list of leaves from nested arrays", () => {
    assert.deepEqual(
      toList(
        slicing.take(
          [
            [1, 2],
            [3, 4],
          ],
          1,
        ),
      ),
      [[3, 4]],
    );
    const [typed, none, { plain }] = slicing.take(
      [Uint8Array.of(1, 2), null, { plain: [3, 4] }],
      1,
    );
    assert.deepEqual([toList(typed), none, toList(plain)], [[2], null, [4]]);
  });

  test("pads every ragged level", () => {
    assert.deepEqual(toList(slicing.takeDense([[[1], [2, 3]], [[4]]], {})), [
      [
        [1, 0],
        [2, 3],
      ],
      [
        [4, 0],
        [0, 0],
      ],
    ]);
  });

  test("takes its own results again", () => {
    const data = {
      frame: {
        kind: "frame",
        columns: [
          { name: "flag", values: [true, false] },
          { name: "w", values: [0.5, 1.5] },
        ],
      },
      cube: { kind: "sparseNd", shape: [2, 1, 2], coordinates: [[1, 0, 1]], values: [7] },
    };
    const { frame, cube } = slicing.takeDense(slicing.take(data, [1, 0]), 0);
    assert.deepEqual(
      [toList(frame), frame.dtype, toList(cube)],
      [[[0, 1.5]], "float32", [[[0, 7]]]],
    );
  });

  test("names what is wrong", () => {
    const coo = { kind: "coo", shape: [2, 2], rows: [2], columns: [0], values: [1] };
    refuses(() => slicing.normalise({ x: [1], epochs: 3 }), "argument", /lone value/);
    refuses(() => slicing.normalise(coo), "argument", /outside the shape/);
    refuses(() => slicing.takeDense({ ...coo, shape: [2 ** 40, 2] }, {}), "limit", /memory/);
    refuses(
      () => slicing.trainValidationSplit({ x: [1, 2], y: [1, 2, 3] }, 0.5),
      "argument",
      /2 and 3 rows/,
    );
    refuses(() => slicing.trainValidationSplit([1, 2], Number.NaN), "argument", /between 0 and 1/);
  });
});

describe("LabelSampler", () => {
  const labels = Array.from({ length: 60 }, (_, row) => row % 4);

  test("gives the rows that the native build gives", () => {
    assert.deepEqual(
      [...new LabelSampler([0, 1, 0, null, 1, 0, 0, 2, 1], { seed: 42 })],
      [2, 6, 8, 4, 5, 0],
    );
  });

  test("goes on to a new epoch in each loop", () => {
    const sampler = new LabelSampler(Uint8Array.from(labels), { seed: 3 });
    const epochs = [[...sampler], [...sampler]];
    assert.notDeepEqual(epochs[0], epochs[1]);
    assert.deepEqual(
      epochs,
      [0, 1].map((number) => [...new LabelSampler(labels, { seed: 3 }).epoch(number)]),
    );
  });

  test("tells numbers from text, and leaves out what is missing", () => {
    const sampler = new LabelSampler([
      1,
      "1",
      null,
      "NaN",
      Number.NaN,
      "1",
      1,
      null,
      "NaN",
      Number.NaN,
    ]);
    assert.deepEqual(
      [sampler.labels, [...sampler.order]],
      [
        [1, "1", "NaN"],
        [0, 6, 1, 5, 3, 8],
      ],
    );
  });

  test("names what is wrong", () => {
    refuses(
      () =>
        new LabelSampler([
          [1, 2],
          [1, 2],
        ]),
      "argument",
      /one label/,
    );
    refuses(
      () => new LabelSampler(labels, { samplesPerLabel: 1.5 }),
      "argument",
      /samplesPerLabel must be an integer/,
    );
    refuses(() => new LabelSampler(labels, { withReplacement: "no" }), "argument", /true or false/);
    refuses(() => new LabelSampler(labels, { seed: -1 }), "argument", /negative/);
  });
});

describe("HumanData", () => {
  const make = () =>
    new HumanData({
      smpl: { betas: [[0.5], [1.5]] },
      meta: { id: [7, 8] },
      keypoints2d_mask: [0, 1],
    });
  const points = [
    [
      [1, 1, 1],
      [2, 2, 1],
    ],
    [
      [3, 3, 1],
      [4, 4, 1],
    ],
  ];

  test("reads nested arrays as an array only where the key needs one", () => {
    const { smpl, meta } = make().getSlice(-1, null).fields;
    assert.deepEqual([toList(smpl.betas), meta], [[[1.5]], { id: [8] }]);
  });

  test("compresses keypoints that are set on a compressed record", () => {
    const record = make().compressKeypointsByMask().set("keypoints2d", points);
    assert.deepEqual(toList(record.fields.keypoints2d), [[[2, 2, 1]], [[4, 4, 1]]]);
    refuses(() => record.set("keypoints2d_mask", [1, 0]), "argument", /Decompress/);
  });

  test("keeps any key as a key, in order", () => {
    const record = make()
      .set("__proto__", "text")
      .set("smpl", { betas: [[0], [0]] });
    assert.deepEqual(record.getSlice(1).keys(), ["smpl", "meta", "keypoints2d_mask", "__proto__"]);
    assert.deepEqual([record.get("__proto__"), record.has("toString")], ["text", false]);
  });

  test("survives a structured clone", () => {
    assert.deepEqual(HumanData.fromPlain(structuredClone(make())), make());
  });

  test("names what is wrong, and stays as it was", () => {
    const record = make();
    refuses(
      () => record.set("bbox_xywh", [[0, 0, 1, 1]]),
      "argument",
      /\[instances, 5\], not this one of shape \[1, 4\]/,
    );
    refuses(
      () => record.set("keypoints2d", points.slice(1)),
      "argument",
      /has 1 instances, but the record has 2/,
    );
    refuses(() => record.set("smplx", { pose: [1, 2] }), "argument", /betas/);
    refuses(() => record.get("smlp"), "not-found", /Did you mean "smpl"/);
    refuses(() => new HumanData({ bbox: [] }, { keyStrict: true }), "not-found", /bbox/);
    refuses(
      () => new HumanData({ frame_range: [[2, 1]] }, { kind: "multi" }),
      "argument",
      /falls from 2 to 1/,
    );
    refuses(() => new HumanData().getSlice(1), "argument", /no length yet/);
    assert.deepEqual(record, make());
  });
});

test("no argument makes any method fail uncleanly", () => {
  const cycle = [];
  cycle.push(cycle);
  const huge = { dtype: "uint8", shape: [2 ** 31, 0], data: [] };
  const odd = [
    undefined,
    null,
    -1,
    0,
    0.5,
    2 ** 53,
    2n ** 70n,
    "",
    "x",
    true,
    [],
    [[]],
    [null],
    [0, 1],
    {},
    { stop: 2 ** 40 },
    cycle,
    huge,
    [huge, huge],
    new Map(),
    Symbol("odd"),
    () => 0,
  ];
  const subjects = [
    CSRBatch.fromList([new CSRData([0, 1, 2], [[1, 0]], { isIndexValue: [true] })]),
    new LabelTensor([[1, 2]], ["x", "y"]),
    new HumanData({ keypoints2d: [[[1, 2, 3]]], frame_range: [[0, 1]] }, { kind: "multi" }),
    new LabelSampler([1, 1]),
  ];
  const classes = [CSRData, CSRBatch, LabelTensor, HumanData, LabelSampler];
  const calls = classes.map((Class) => [Class.name, (...args) => new Class(...args)]);
  for (const owner of [slicing, ...classes, ...classes.map(({ prototype }) => prototype)]) {
    const subject =
      subjects.find((one) => Object.prototype.isPrototypeOf.call(owner, one)) ?? owner;
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      const isMethod =
        typeof value === "function" && !["constructor", "load", "save"].includes(name);
      if (isMethod) calls.push([name, value.bind(subject)]);
    }
  }
  assert.ok(calls.length > 40);
  for (const [name, call] of calls) {
    for (const args of odd.flatMap((first) => odd.map((second) => [first, second]))) {
      try {
        call(...args);
      } catch (error) {
        const positions = args.map((argument) => odd.indexOf(argument));
        assert.ok(
          error instanceof DeckleError && error.code !== "internal",
          `${name} of ${positions}: ${error}`,
        );
      }
    }
  }
});
