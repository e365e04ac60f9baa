import type { Bundle, StarterFiles } from '../level/bundle.ts'
import type { CellEdit } from '../level/cells.ts'
import type { Level, MapFields } from '../level/level.ts'
import type { Problem } from '../level/problem.ts'
import type { Point } from '../level/rect.ts'
import type { Message, Text, Language } from '../messages/message.ts'
import type { Features } from './features.ts'

interface Brush {
  value: number
  name: Text
}

interface Marker extends Point {
  label: Text
  colour: string
}

/** Named brushes, which are shown in place of a tileset. The digit keys choose among them. */
export interface Palette {
  brushes: readonly Brush[]
  background: string
}

/** The map is one layer of codes, which level JSON 1.0 holds as rows. */
export interface CodeFile {
  /** A file that names no kit is for this one, and such files are numbered in a zip. */
  assumed?: boolean
  /** The file does not say how the map looks, so these do. */
  background: string
  /** The picture in the `levels` folder whose tiles are the codes, from 1. */
  tiles: { path: string; side: number }
}

/** What makes a room a room for one game. */
export interface Kit {
  id: string
  features: Features
  palette?: Palette
  codeFile?: CodeFile
  /** Cells that are labelled on the map. */
  markers?: readonly Marker[]
  gridColour?: string
  /** Why a brush does nothing on a cell. */
  refuses?(edit: CellEdit): Message | undefined
  /** The sides that the map may be resized to. Without these or `anySize`, its size is fixed. */
  sides?: { least: number; most: number }
  /** The grid that the game assumes, counted from the map's first cell. Its files cannot say another. */
  grid?: Pick<MapFields, 'orientation' | 'staggerAxis' | 'staggerIndex'>
  /** The game knows objects and their vertices by cell, so snapping puts them on centres and never on corners. */
  objectsOnCells?: boolean
  templates: readonly Template[]
  check(level: Level): Problem[]
}

export interface TemplateRequest {
  name?: string
  cols?: number
  rows?: number
  /** Of the names of its layers, terrains and objects. */
  language?: Language
}

export type MakeLevel = (request: TemplateRequest, platform: StarterFiles) => Promise<Bundle>

/** Something to start a map from. */
export interface Template {
  id: string
  name: Text
  about: Text
  /** A finished level, not a blank to fill. */
  preset?: boolean
  /** Present when the person can choose the size. */
  size?: { cols: number; rows: number }
  load(): Promise<MakeLevel>
}
