// What norma writes for the page's scripts, and the state that they share. docs/report.md describes the files.

type Vector = [number, number, number];

/** A place in a picture or a pane, from 0 to 1 and from the top left. */
type Place = { x: number; y: number };

/** A `data-variant` attribute, from report/html_result.c. */
type Variant = {
  name: string;
  status: string;
  meantToBeWrong?: boolean;
  tolerance?: number;
  max?: number;
  maxInPicture?: number;
  worst?: { position: Vector; want: Vector };
  mark?: Place & { hidden: boolean };
  pose?: number;
  pictures: Record<string, string>;
};

/** The body's `data-ramp`: colours evenly spaced in the logarithm of the angle. */
type Ramp = { least: number; most: number; colors: Vector[] };

/** Angle codes for each pixel, and for each vertex of the surface. */
type Angles = { width: number; height: number; pixels: Int32Array; vertices: Int32Array };

type Surface = {
  /** x, y and z of each vertex, along the axes of the world and from `center`. */
  positions: Float32Array;
  normals: Float32Array;
  triangles: Int32Array;
  center: Vector;
  radius: number;
  /** The camera's right, up and back. */
  axes: [Vector, Vector, Vector];
  /** The rows of the matrix from those positions to clip space. */
  toClip: number[][];
};

/** What both panes show of their picture or surface. `x` and `y` are the place at their centre. */
type Framing = Place & { zoom: number; yaw: number; pitch: number; aimed: boolean };

/** All that a link to the viewer holds. `wipe` is the divider's place in percent, or null for side by side. */
type Choice = Framing & { left: string; right: string; view: string; wipe: number | null };

/** The address after its #: a result's name, then settings as in a query. */
type Route = { name: string; settings: URLSearchParams };
