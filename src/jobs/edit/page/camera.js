// A parallel projection from the car's axes, in mm, to a view's pixels.

/** @import { Vector } from "./types" */

/** Each view's turn about z and its tilt, in degrees. At zero it looks forward, with y to the right. */
export const ANGLES = { "3D": [32, 20], Front: [0, 0], Side: [90, 0], Top: [0, 90] };

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class Camera {
  /** The point in the middle of the view. */
  center = [0, 0, 0];
  /** Pixels for each mm. */
  scale = 1;
  size = [0, 0];
  angles = [0, 0];
  right = [0, 1, 0];
  up = [0, 0, 1];

  /** @param {number[]} angles */
  turnTo([turn, tilt]) {
    this.angles = [turn, Math.max(-90, Math.min(90, tilt))];
    const [a, b] = this.angles.map((angle) => (angle * Math.PI) / 180);
    this.right = [Math.sin(a), Math.cos(a), 0];
    this.up = [-Math.cos(a) * Math.sin(b), Math.sin(a) * Math.sin(b), Math.cos(b)];
  }

  /** @param {Vector} point */
  project([x, y, z]) {
    const from = [x - this.center[0], y - this.center[1], z - this.center[2]];
    return [this.size[0] / 2 + this.scale * dot(from, this.right), this.size[1] / 2 - this.scale * dot(from, this.up)];
  }

  /** Where one of the car's axes points on the screen. It is shorter than 1 as far as it points at the viewer. @param {number} axis */
  along(axis) {
    return [this.right[axis], -this.up[axis]];
  }

  /** Fills the view with these points. @param {Vector[]} points */
  frame(points) {
    const range = (/** @type {(point: Vector) => number} */ of) => [Math.min(...points.map(of)), Math.max(...points.map(of))];
    this.center = [0, 1, 2].map((axis) => range((point) => point[axis]).reduce((a, b) => a + b) / 2);
    this.scale = 1;
    const [across, down] = [0, 1].map((axis) => range((point) => this.project(point)[axis]));
    this.pan([(this.size[0] - across[0] - across[1]) / 2, (this.size[1] - down[0] - down[1]) / 2]);
    this.scale = 0.88 * Math.min(this.size[0] / (across[1] - across[0]), this.size[1] / (down[1] - down[0]));
  }

  /** Moves the picture by some pixels. @param {number[]} by */
  pan([x, y]) {
    this.center = this.center.map((own, axis) => own - (x * this.right[axis] - y * this.up[axis]) / this.scale);
  }

  /** Zooms about a pixel. @param {number} factor @param {number[]} about */
  zoom(factor, [x, y]) {
    const from = [this.size[0] / 2 - x, this.size[1] / 2 - y];
    this.pan(from);
    this.scale *= factor;
    this.pan(from.map((pixels) => -pixels));
  }

  /** The axis that runs most across the screen, the one that runs most up it, and the third. */
  axes() {
    const [across, upward, away] = [this.right, this.up, [0, 1, 2].map((axis) => -Math.hypot(...this.along(axis)))];
    const third = away.indexOf(Math.max(...away));
    const [first, second] = [0, 1, 2].filter((axis) => axis !== third);
    const isInOrder = Math.abs(across[first] * upward[second]) >= Math.abs(across[second] * upward[first]);
    return isInOrder ? [first, second, third] : [second, first, third];
  }

  /**
   * The move along one or two of the car's axes that follows a move on the screen most closely.
   * @param {number[]} pixels
   * @param {number[]} axes
   */
  unproject([x, y], axes) {
    const move = [0, 0, 0];
    const [a, b] = this.along(axes[0]);
    // With one axis, what the pointer does square to it is dropped.
    const [c, d] = axes.length > 1 ? this.along(axes[1]) : [-b, a];
    const amounts = [x * d - y * c, y * a - x * b].map((amount) => amount / (a * d - b * c) / this.scale);
    axes.forEach((axis, index) => {
      move[axis] = amounts[index];
    });
    return move;
  }
}
