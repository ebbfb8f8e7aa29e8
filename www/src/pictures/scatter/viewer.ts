/** Draws layers of points in three dimensions with WebGL, and finds the point under the pointer. */
import { mean } from "d3-array";
import {
  BufferAttribute,
  BufferGeometry,
  Matrix4,
  PerspectiveCamera,
  Points,
  Scene,
  ShaderMaterial,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { same } from "../../text/data";
import { extent, type Point, REACH_PIXELS, span } from "../plot/range";
import type { Hit, Layer } from "./layers";
import { Shading } from "./shading";

const FIELD_OF_VIEW = 30;
/** A point this near to the pointer is under it, and hides those behind. */
const UNDER_PIXELS = 3;
/** How much wider than the points the view is. Axes need room for their labels. */
const MARGIN = { bare: 1.06, withAxes: 1.25 };

/** The pixel at which some coordinates are seen, unless they are behind the camera. */
export type Projection = (place: readonly number[]) => Point | undefined;

/** How each axis is moved and scaled, so that the cloud is a unit long about the origin. */
type Placing = readonly { centre: number; size: number }[];

const vertexShader = `
  attribute vec4 colour;
  uniform float size;
  uniform float least;
  uniform float pull;
  varying vec3 tint;
  void main() {
    vec3 seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * vec4(seen * pull, 1.0);
    gl_PointSize = clamp(size / -seen.z, least, 6.0 * least);
    tint = colour.rgb;
  }`;

const fragmentShader = `
  uniform float fade;
  varying vec3 tint;
  void main() {
    float radius = 2.0 * length(gl_PointCoord - 0.5);
    if (radius > 1.0) discard;
    vec3 dull = mix(tint, vec3(dot(tint, vec3(0.3, 0.6, 0.1))), 0.7 * fade);
    gl_FragColor = vec4(dull, 1.0) * (1.0 - fade);
  }`;

/** One layer on screen. Its points are moved and scaled into the frame of the whole cloud. */
class Drawn {
  layer?: Layer;
  readonly uniforms = {
    size: { value: 1 },
    least: { value: 2 },
    pull: { value: 1 },
    fade: { value: 0 },
  };
  readonly points = new Points(
    new BufferGeometry(),
    new ShaderMaterial({ vertexShader, fragmentShader, uniforms: this.uniforms }),
  );

  get positions(): Float32Array {
    return (this.points.geometry.getAttribute("position")?.array ?? []) as Float32Array;
  }

  set(layer: Layer | undefined, placing: Placing): void {
    this.layer = layer;
    const positions = new Float32Array(3 * (layer?.owners.length ?? 0));
    for (const [axis, { centre, size }] of placing.entries()) {
      layer?.coordinates[axis]?.numbers.forEach((value, k) => {
        positions[3 * k + axis] = (value - centre) / size;
      });
    }
    const colours = new Uint8Array(layer?.paint.colours.buffer ?? new ArrayBuffer(0));
    this.points.geometry.dispose();
    this.points.geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(positions, 3))
      .setAttribute("colour", new BufferAttribute(colours, 4, true));
    this.points.frustumCulled = false;
  }
}

export class Viewer {
  readonly #canvas: HTMLCanvasElement;
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.004, 1000);
  readonly #context = new Drawn();
  readonly #focus = new Drawn();
  readonly #scene = new Scene().add(this.#context.points, this.#focus.points);
  readonly #shading = new Shading();
  readonly #controls: OrbitControls;
  readonly #onDraw: (projection: Projection) => void;
  #placing: Placing = [];
  #hasAxes = false;
  #request = 0;

  constructor(canvas: HTMLCanvasElement, onDraw: (projection: Projection) => void) {
    const context = canvas.getContext("webgl2");
    if (!context) throw new Error("This picture needs WebGL 2, which the browser has turned off.");
    this.#canvas = canvas;
    this.#onDraw = onDraw;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.setClearColor(0, 0);
    // Pulled along the lines of sight, the selection shows through whatever is in front of it.
    this.#focus.uniforms.pull.value = 0.2;
    this.#camera.up.set(0, 0, 1);
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.zoomToCursor = true;
    this.#controls.listenToKeyEvents(canvas);
    this.#controls.addEventListener("change", () => this.#draw());
  }

  resize(width: number, height: number): void {
    this.#renderer.setPixelRatio(devicePixelRatio);
    this.#renderer.setSize(width, height, false);
    this.#camera.aspect = width / (height || 1);
    this.#camera.updateProjectionMatrix();
    this.#draw();
  }

  /** Shows all the points, faded if some are in focus. The camera stays while their bounds do. */
  show(
    context: Layer,
    focus: Layer | undefined,
    look: { isStretched: boolean; hasAxes: boolean },
  ): void {
    const ranges = context.coordinates.map(({ range }) => range ?? ([0, 1] as const));
    const longest = Math.max(...ranges.map(span));
    const placing = ranges.map((range) => ({
      centre: (range[0] + range[1]) / 2,
      size: (look.isStretched ? span(range) : longest) || 1,
    }));
    const isNew = !same(placing, this.#placing);
    this.#placing = placing;
    this.#hasAxes = look.hasAxes;
    if (isNew || context !== this.#context.layer) this.#context.set(context, placing);
    this.#focus.set(focus, placing);
    this.#context.uniforms.fade.value = focus ? 0.6 : 0;
    if (isNew) this.fit("all");
    this.#draw();
  }

  /** Moves the camera as near as keeps these points in view. */
  fit(what: "all" | "focus"): void {
    const { positions } = what === "focus" ? this.#focus : this.#context;
    const along = [0, 1, 2].map((axis) => positions.filter((_, k) => k % 3 === axis));
    const [xs = [0], ys = [0], zs = [0]] = along.map((values) => extent(values));
    const isBoxed = this.#hasAxes && what === "all";
    const kept = isBoxed
      ? xs.flatMap((x) => ys.flatMap((y) => zs.flatMap((z) => [x, y, z])))
      : positions;
    // A scene is mostly ground, so the middle of its height is empty air.
    const centre = new Vector3(mean(xs), mean(ys), mean(isBoxed ? zs : (along[2] ?? zs)));
    const point = new Vector3();
    const back = new Vector3(0.55, -0.8, 0.7).normalize();
    const right = this.#camera.up.clone().cross(back).normalize();
    const up = back.clone().cross(right);
    const slope =
      Math.tan((FIELD_OF_VIEW * Math.PI) / 360) / (isBoxed ? MARGIN.withAxes : MARGIN.bare);
    let distance = 0.15;
    for (let k = 0; k < kept.length; k += 3) {
      point.fromArray(kept, k).sub(centre);
      const reach = Math.max(
        Math.abs(point.dot(right)) / this.#camera.aspect,
        Math.abs(point.dot(up)),
      );
      const needed = reach / slope + point.dot(back);
      if (needed > distance && Number.isFinite(needed)) distance = needed;
    }
    this.#controls.target.copy(centre);
    this.#camera.position.copy(centre).addScaledVector(back, distance);
    this.#controls.update();
  }

  /** The point at a place on the canvas: the foremost under it, or else the nearest. */
  pick([x, y]: Point): Hit | undefined {
    const toCanvas = this.#toCanvas();
    const point = new Vector3();
    let best = { hit: undefined as Hit | undefined, score: Infinity };
    for (const [depthBias, { layer, positions }] of [this.#focus, this.#context].entries()) {
      for (let k = 0; layer && k < layer.owners.length; k++) {
        point.fromArray(positions, 3 * k).applyMatrix4(toCanvas);
        const away = Math.sqrt((point.x - x) ** 2 + (point.y - y) ** 2);
        if (!(away <= REACH_PIXELS && Math.abs(point.z) < 1)) continue;
        const score = away <= UNDER_PIXELS ? point.z + depthBias - 2 : away;
        if (score < best.score) best = { hit: { layer, point: k }, score };
      }
    }
    return best.hit;
  }

  close(): void {
    cancelAnimationFrame(this.#request);
    this.#controls.dispose();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  /** From the cloud's space to pixels, and to a depth that is within ±1 for what can be seen. */
  #toCanvas(): Matrix4 {
    const { clientWidth, clientHeight } = this.#canvas;
    this.#camera.updateMatrixWorld();
    return new Matrix4()
      .makeScale(clientWidth / 2, -clientHeight / 2, 1)
      .setPosition(clientWidth / 2, clientHeight / 2, 0)
      .multiply(this.#camera.projectionMatrix)
      .multiply(this.#camera.matrixWorldInverse);
  }

  #projection(): Projection {
    const [toCanvas, placing] = [this.#toCanvas(), this.#placing];
    return (place) => {
      const placed = placing.map(({ centre, size }, axis) => ((place[axis] ?? 0) - centre) / size);
      const { x, y, z } = new Vector3().fromArray(placed).applyMatrix4(toCanvas);
      return Math.abs(z) < 1 ? [x, y] : undefined;
    };
  }

  #draw(): void {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => {
      // About the spacing that the points would have if they covered the frame evenly.
      const spacing =
        this.#canvas.height / Math.sqrt(Math.max(this.#context.layer?.drawn ?? 0, 20_000));
      const size = spacing * 3.3;
      for (const [drawn, growth] of [
        [this.#context, 1],
        [this.#focus, 1.4],
      ] as const) {
        drawn.uniforms.size.value = size * growth;
        drawn.uniforms.least.value = 2 * devicePixelRatio * growth ** 2;
      }
      const strength = this.#focus.layer ? 5 : 11;
      this.#shading.render(this.#renderer, this.#scene, this.#camera, strength);
      this.#onDraw(this.#projection());
    });
  }
}
