import { besidePage, type Origin } from "./sources";

/** The examples that ship with the page, by name. One without a suffix is a folder. */
export const EXAMPLES = {
  "scene.h5": ["Superpoint scene", "A street as a hierarchy of points and superpoints"],
  "groups.h5": ["Ragged groups", "Particle tracks as pointers beside their hits"],
  "people.npz": ["HumanData", "Frames with boxes and keypoints for each person"],
  "wave.pt": ["LabelTensor", "Samples of a field, with columns x, y, t and u"],
  "reviews.csv": ["Labelled text", "Unbalanced labels to sample and split"],
  "shapes.npz": ["Images and labels", "Arrays of equal length, with an embedding"],
  weather: ["A folder of shards", "Parquet shards with train and test splits, as on the Hub"],
  "landscapes.parquet": ["Pictures and classes", "Picture files and named classes, as on the Hub"],
  "molecules.pt": ["Graphs", "Molecules as PyTorch Geometric saves them"],
  leaky: ["A leak to find", "Test pictures that are also in train, for the audit"],
} as const;

export const exampleSource = (name: string): Origin => ({
  ...besidePage(name, `examples/${name}`),
  isListed: !name.includes("."),
});
