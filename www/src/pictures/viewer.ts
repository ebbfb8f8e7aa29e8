/** Draws layers of points with WebGL, and finds the point under the pointer. */
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  MOUSE,
  PerspectiveCamera,
  Points,
  Scene,
  ShaderMaterial,
  TOUCH,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Layer } from "./layers";
import { extent } from "./numbers";
import { Shading } from "./shading";

const FIELD_OF_VIEW = 30;
const PICK_PIXELS = 9;

const vertexShader = `
  attribute vec3 colour;
  uniform float size;
  uniform float least;
  uniform float pull;
  varying vec3 tint;
  void main() {
    vec3 seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * vec4(seen * pull, 1.0);
    gl_PointSize = clamp(size / -seen.z, least, 6.0 * least);
    tint = colour;
  }`;

const fragmentShader = `
  uniform vec3 paper;
  uniform float fade;
  varying vec3 tint;
  void main() {
    float radius = 2.0 * length(gl_PointCoord - 0.5);
    if (radius > 1.0) discard;
    vec3 dull = mix(tint, vec3(dot(tint, vec3(0.3, 0.6, 0.1))), 0.7 * fade);
    gl_FragColor = vec4(mix(dull, paper, fade), 1.0);
  }`;

/** One layer on screen. Its points are moved and scaled into the frame of the whole cloud. */
class Drawn {
  owners: Float64Array = new Float64Array();
  readonly uniforms = {
    size: { value: 1 },
    least: { value: 2 },
    pull: { value: 1 },
    fade: { value: 0 },
    paper: { value: new Color() },
  };
  readonly points = new Points(
    new BufferGeometry(),
    new ShaderMaterial({ vertexShader, fragmentShader, uniforms: this.uniforms }),
  );

  set(layer: Layer | undefined, frame: readonly { centre: number; size: number }[]): void {
    this.owners = layer?.owners ?? new Float64Array();
    const positions = new Float32Array(3 * this.owners.length);
    for (const [axis, { centre, size }] of frame.entries()) {
      layer?.coordinates[axis]?.forEach((value, k) => {
        positions[3 * k + axis] = (value - centre) / size;
      });
    }
    this.points.geometry.dispose();
    this.points.geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(positions, 3))
      .setAttribute("colour", new BufferAttribute(new Uint8Array(layer?.colours ?? []), 3, true));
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
  readonly #isFlat: boolean;
  #frame: { centre: number; size: number }[] = [];
  #request = 0;

  constructor(canvas: HTMLCanvasElement, isFlat: boolean) {
    const context = canvas.getContext("webgl2");
    if (!context) throw new Error("This picture needs WebGL 2, which the browser has turned off.");
    this.#canvas = canvas;
    this.#isFlat = isFlat;
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.setClearColor(0, 0);
    // Pulled along the lines of sight, the selection shows through whatever is in front of it.
    this.#focus.uniforms.pull.value = 0.2;
    if (!isFlat) this.#camera.up.set(0, 0, 1);
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.zoomToCursor = true;
    this.#controls.listenToKeyEvents(canvas);
    if (isFlat) {
      this.#controls.enableRotate = false;
      this.#controls.mouseButtons.LEFT = MOUSE.PAN;
      this.#controls.touches.ONE = TOUCH.PAN;
    }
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
  show(context: Layer, focus: Layer | undefined, paper: string): void {
    const bounds = context.coordinates.map(extent);
    const longest = Math.max(...bounds.map(([low, high]) => high - low));
    const frame = bounds.map(([low, high]) => ({
      centre: (low + high) / 2,
      // Axes keep their proportions, unless they are too unlike to be in the same unit.
      size: (high - low < longest / 50 && this.#isFlat ? high - low : longest) || 1,
    }));
    const isNew = JSON.stringify(frame) !== JSON.stringify(this.#frame);
    this.#frame = frame;
    this.#context.set(context, frame);
    this.#focus.set(focus, frame);
    this.#context.uniforms.fade.value = focus ? 0.6 : 0;
    this.#context.uniforms.paper.value.setStyle(paper, "srgb-linear");
    if (isNew) this.fit("all");
    this.#draw();
  }

  /** Moves the camera as near as keeps these points in view. */
  fit(what: "all" | "focus"): void {
    const { geometry } = (what === "focus" ? this.#focus : this.#context).points;
    const positions = geometry.getAttribute("position");
    const point = new Vector3();
    const middle = (axis: number) => {
      const values = positions.array.filter((value, k) => k % 3 === axis && Number.isFinite(value));
      const [low, high] = extent(values);
      // A scene is mostly ground, so the middle of its height is empty air.
      return axis < 2
        ? (low + high) / 2
        : Float64Array.from(values).reduce((sum, z) => sum + z / values.length, 0);
    };
    const centre = new Vector3(middle(0), middle(1), middle(2));
    const back = this.#isFlat ? new Vector3(0, 0, 1) : new Vector3(0.55, -0.8, 0.7).normalize();
    const right = this.#camera.up.clone().cross(back).normalize();
    const up = back.clone().cross(right);
    const slope = Math.tan((FIELD_OF_VIEW * Math.PI) / 360) / 1.06;
    let distance = 0.15;
    for (let k = 0; k < positions.count; k++) {
      point.fromBufferAttribute(positions, k).sub(centre);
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

  /** The owner of the point at a place on the canvas: the foremost under it, or else the nearest. */
  pick(x: number, y: number): number | undefined {
    const { clientWidth, clientHeight } = this.#canvas;
    const point = new Vector3();
    let best = { owner: undefined as number | undefined, score: Infinity };
    this.#camera.updateMatrixWorld();
    for (const [depthBias, { points, owners }] of [this.#focus, this.#context].entries()) {
      const positions = points.geometry.getAttribute("position");
      for (let k = 0; k < owners.length; k++) {
        point.fromBufferAttribute(positions, k).project(this.#camera);
        const away = Math.hypot(
          ((1 + point.x) * clientWidth) / 2 - x,
          ((1 - point.y) * clientHeight) / 2 - y,
        );
        if (!(away <= PICK_PIXELS && Math.abs(point.z) < 1)) continue;
        const score = away <= 3 && !this.#isFlat ? point.z + depthBias - 2 : away;
        if (score < best.score) best = { owner: owners[k], score };
      }
    }
    return best.owner;
  }

  close(): void {
    cancelAnimationFrame(this.#request);
    this.#controls.dispose();
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  #draw(): void {
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame(() => {
      // About the spacing that the points would have if they covered the frame evenly.
      const spacing =
        this.#canvas.height /
        Math.sqrt(Math.max(this.#context.owners.length, this.#isFlat ? 4000 : 20_000));
      const size = spacing * (this.#isFlat ? 1.5 : 3.3);
      for (const [drawn, growth] of [
        [this.#context, 1],
        [this.#focus, 1.4],
      ] as const) {
        drawn.uniforms.size.value = size * growth;
        drawn.uniforms.least.value = 2 * devicePixelRatio * growth ** 2;
      }
      const strength = this.#isFlat ? 0 : this.#focus.owners.length ? 5 : 11;
      this.#shading.render(this.#renderer, this.#scene, this.#camera, strength);
    });
  }
}
