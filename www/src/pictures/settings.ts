/** What the user has set in one picture. It may come from a link, so each picture checks that it fits. */
import * as v from "valibot";

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const settingsSchema = v.partial(
  v.object({
    /** A scatter's x, y and perhaps z. */
    axes: v.array(v.string()),
    colour: v.string(),
    /** Whether each axis of a scatter, or each image, has a scale of its own. */
    stretch: v.boolean(),
    /** A heatmap's axes, and its position on the others. */
    cut: v.object({ y: count, x: count, at: v.array(count) }),
    /** The column of boxes to draw around figures, or "" for none. */
    boxes: v.string(),
    along: v.picklist(["rows", "row"]),
    /** The first of an episode's channels that are drawn. */
    firstChannel: count,
    /** Whether a graph's nodes stand at their `pos`. */
    usesPositions: v.boolean(),
    /** The figure of an aggregate that is drawn, and whether as bars even along an ordered key. */
    figure: v.string(),
    asBars: v.boolean(),
  }),
);

export type Settings = v.InferOutput<typeof settingsSchema>;
