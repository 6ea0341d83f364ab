// What the server sends. Each type mirrors the Rust type of its name in `crates/editor`, where its
// fields are described. A number that is undefined comes as null.

export type Vector = number[];
export type Maybe = number | null;
export type Edge = number | number[] | null;

export interface Pose { travel_mm: number; roll_deg: number; rack_mm: number }
export interface Line { kind: string; name: string; axle: number; is_left: boolean; is_at_fault: boolean; strokes: Vector[][] }
export interface Handle { key: string; axle: number; is_left: boolean; is_at_fault: boolean; at: Vector }
export interface Mark { kind: string; name: string; axle: number; is_left: boolean; at: Vector }
export interface Scene { lines: Line[]; handles: Handle[]; marks: Mark[]; stopped_by: string[] }
export interface Curve { x: number[]; y: Maybe[] }

export interface Frame {
  points: Vector[]; curves: Curve[]; figures: Maybe[]; residuals: Maybe[]; broken: string[]; troubles: string[];
  pose: Pose; scene: Scene; is_settled: boolean; previewed: Maybe;
}

export interface Chart {
  id: string; title: string; group: string; unit: string; input: string; input_unit: string;
  definition: string; band: Maybe; takes_band: boolean;
}
export interface FigureRow { id: string; label: string; group: string; unit: string; band: Maybe; usual_size: number }
export interface BandView { key: string | null; at: number[]; lower: Edge; upper: Edge; over: Edge; is_must: boolean; outline: Maybe[][] }
export interface PointRow { key: string; name: string; axle: number; baseline: Vector | null; bounds: number[][] | null }
export interface ValueRow { key: string; text: string; unit: string; is_default: boolean; parameter: string | null }
export interface FileView { role: string; name: string; text: string; values: ValueRow[] }
export interface Choice { roles: string[]; bands_met: number; is_feasible: boolean; least_margin: Maybe; moved_mm: Maybe }
export interface Offer { id: string; title: string; group: string }

export interface Sheet {
  files: FileView[]; axles: string[]; points: PointRow[]; free: string[]; charts: Chart[]; figures: FigureRow[];
  bands: BandView[]; offers: Offer[]; fixtures: Line[]; pose_limits: Pose[];
  baseline: string; baseline_curves: (Curve | null)[]; baseline_figures: Maybe[];
  notices: string[]; undo: string | null; redo: string | null; snapshots: string[]; choices: Choice[]; holds: boolean;
}

export interface EffectRow { label: string; unit: string; per_mm: Maybe[] }
export interface Reply { revision: number; frame: Frame; sheet: Sheet | null; baseline_scene: Scene | null; effects: EffectRow[] | null }
export interface Refusal { message: string; file: string | null; key: string | null; line: Maybe }

export interface ListedRow { place: string; name: string; at: Vector; point: string | null }
export interface ImportedView { corner: string; conclusions: string[]; assumed: string[]; scene: Scene }
export interface ImportView {
  name: string; rows: ListedRow[]; sheets: string[]; points: string[]; fault: string | null;
  suspensions: ImportedView[]; has_vehicle: boolean; warnings: string[];
}

// These two mirror `src/jobs/edit/session.rs`.
export interface Status {
  stage: string; examples: string[]; revision: number; unsaved: string[]; conflicting: string[];
  notice: string | null; work: string | null;
}
export interface Answer { status: Status | null; refusal: Refusal | null; reply?: Reply | null; import?: ImportView | null; product?: string | null }
