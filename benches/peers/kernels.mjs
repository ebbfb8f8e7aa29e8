// What a careful user writes around a reader that only gives arrays.

/** Count, min, max, mean and std of some arrays, and of `zeros` more values that are not stored. */
export function figuresOf(arrays, zeros = 0) {
  let [count, sum, squares] = [zeros, 0, 0];
  let [min, max] = zeros > 0 ? [0, 0] : [Infinity, -Infinity];
  for (const values of arrays) {
    count += values.length;
    for (let k = 0; k < values.length; k++) {
      const value = values[k];
      sum += value;
      squares += value * value;
      if (value < min) min = value;
      if (value > max) max = value;
    }
  }
  const mean = sum / count;
  return { figures: [count, min, max, mean, Math.sqrt(squares / count - mean * mean)] };
}

/** The items that these rows own, as their `[start, end)` runs and the pointers of the result. */
export function runsOf(rows, start, end = (row) => start(row + 1)) {
  const runs = rows.map((row) => [Number(start(row)), Number(end(row))]);
  const pointers = new Float64Array(rows.length + 1);
  for (const [k, [from, to]] of runs.entries()) pointers[k + 1] = pointers[k] + to - from;
  return { runs, pointers };
}

/** Copies runs of items, each `width` values wide, out of a whole array. */
export function gather(values, { runs, pointers }, width = 1) {
  const result = new values.constructor(pointers.at(-1) * width);
  for (let k = 0; k < runs.length; k++) {
    result.set(values.subarray(runs[k][0] * width, runs[k][1] * width), pointers[k] * width);
  }
  return result;
}

/** The rows of each label, in order of first appearance. Gives the labels and the group sizes. */
export function groupRows(arrays) {
  const groups = new Map();
  let row = 0;
  for (const labels of arrays) {
    for (let k = 0; k < labels.length; k++, row++) {
      const members = groups.get(labels[k]);
      if (members) members.push(row);
      else groups.set(labels[k], [row]);
    }
  }
  return [[...groups.keys()], Array.from(groups.values(), (members) => members.length)];
}

/** Wraps a job whose result is already in the common form. */
export function finished(job) {
  return async (input, task) => {
    const result = await job(input, task);
    return { result: () => result };
  };
}
