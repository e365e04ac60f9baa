/** What a Tileroom script sees. A script is a module that exports `kind`, optionally `name` and `params`, and a default function. */

export type Plain = string | number | boolean | Plain[] | { [name: string]: Plain }

export interface Cell {
  x: number
  y: number
}

export interface ScriptObject {
  /** Leave it out of a new object. */
  readonly id?: string
  /** The integer id that games see. */
  readonly number?: number
  /** The cell that its middle is in. */
  readonly cell?: Cell
  name?: string
  class?: string
  shape?: 'rectangle' | 'ellipse' | 'capsule' | 'point' | 'polygon' | 'polyline' | 'text' | 'tile'
  /** In pixels. */
  x: number
  y: number
  width?: number
  height?: number
  rotation?: number
  points?: Cell[]
  tile?: number
  properties?: Record<string, Plain>
}

export interface ScriptLayer {
  name: string
  readonly type: 'tile' | 'value' | 'object' | 'image' | 'group'
  properties: Record<string, Plain>
  /** The whole map, row by row. Reading and writing it directly is the quickest way. */
  readonly cells: Uint32Array | Int32Array
  /** 0 when the cell is empty or outside the map. */
  get(x: number, y: number): number
  set(x: number, y: number, value: number): void
  /** Change, add and remove them in place. */
  objects: ScriptObject[]
}

export interface ScriptMap {
  name: string
  properties: Record<string, Plain>
  /** The bounds, in cells. On an infinite map, the box round what is painted. */
  readonly x: number
  readonly y: number
  readonly width: number
  readonly height: number
  readonly orientation: 'orthogonal' | 'isometric' | 'staggered' | 'hexagonal'
  readonly tileWidth: number
  readonly tileHeight: number
  /** Bottom first, groups included. */
  readonly layers: readonly ScriptLayer[]
  layer(name: string): ScriptLayer
  addLayer(name: string, type?: 'tile' | 'value' | 'object'): ScriptLayer
  /** The cell value of a tile, by its id from 0, in the named tileset or the first. */
  tile(id: number, tileset?: string): number
  /** Null for an empty cell. */
  tileInfo(
    cell: number,
  ): { tileset: string; id: number; class: string; properties: Record<string, Plain> } | null
  /** The cells that share an edge with one, on any grid. */
  neighbours(x: number, y: number): Cell[]
}

/** A `layer` arrives as a `ScriptLayer`, and a `tile` as a cell value. */
export interface Param {
  type: 'int' | 'float' | 'bool' | 'string' | 'choice' | 'layer' | 'tile'
  label?: string
  default?: string | number | boolean
  min?: number
  max?: number
  choices?: string[]
}

type Output = string | ArrayBuffer | ArrayBufferView

export type Action<Params = object> = (map: ScriptMap, params: Params) => void
export type Exporter<Params = object> = (
  map: ScriptMap,
  params: Params,
) => Output | { name: string; data: Output }
export type Rule<Params = object> = (
  map: ScriptMap,
  params: Params,
) => { message: string; cells?: Cell[]; severity?: 'error' | 'warning' }[]

declare global {
  function log(...values: unknown[]): void
  /** Numbers from 0 up to 1, the same for one seed everywhere. */
  function random(seed: number): () => number
}
