import type { Features } from '../../shared/kits/features.ts'
import type { CellEdit, Run } from '../../shared/level/cells.ts'
import { tilesetAt } from '../../shared/level/level.ts'
import { grow, intersect, type Point, type Rect } from '../../shared/level/rect.ts'
import { slotOf, tileIdOf } from '../../shared/level/tile-cell.ts'
import { tileOf } from '../../shared/level/tileset.ts'
import { Area } from '../../shared/painting/area.ts'
import { picker } from '../../shared/painting/random.ts'
import { patternAt, turnTile, type Stamp, type Turn } from '../../shared/painting/stamp.ts'
import { paintTerrain, type TerrainBrush } from '../../shared/painting/terrain.ts'
import { fadesOut } from '../../shared/painting/wang.ts'
import type { Editor } from '../editor/editor.ts'
import { t, tell } from '../locales/language.ts'

/** On an infinite map a fill stops at the window, and at this many cells from where it starts. */
const FILL_REACH = 512

export const onCells = ({ layer }: Editor): boolean => layer?.type === 'tile' || layer?.type === 'value'

export const onCellsWith =
  (feature: keyof Features) =>
  (editor: Editor): boolean =>
    onCells(editor) && !!editor.kit.features[feature]

export const stampIn = ({ layer, choices }: Editor): Stamp =>
  layer?.type === 'value' ? choices.values : choices.stamp

export const takeStamp = (editor: Editor, stamp: Stamp): void =>
  editor.choose(editor.layer?.type === 'value' ? { values: stamp } : { stamp, terrain: undefined })

export function terrainIn({
  level,
  layer,
  geometry,
  choices: { terrain },
}: Editor): TerrainBrush | undefined {
  const tileset =
    terrain && layer?.type === 'tile' && geometry.square ? tilesetAt(level, terrain.slot) : undefined
  const set = tileset?.wangSets.find(({ id }) => id === terrain!.set)
  return tileset && set?.terrains[terrain!.terrain - 1] && { tileset, set, terrain: terrain!.terrain }
}

/** Tiles turn with a stamp. Values and a kit's codes do not. */
export const turnCell = ({ layer, kit, geometry }: Editor, turn: Turn) =>
  layer?.type === 'value' || !kit.features.tiles
    ? (cell: number) => cell
    : (cell: number) => turnTile(cell, turn, geometry)

export function limitFor({ level, geometry, camera }: Editor, from: Point): Rect {
  const near = grow({ ...from, width: 1, height: 1 }, FILL_REACH)
  return level.bounds ?? intersect(near, geometry.cellRect(camera.seen)) ?? near
}

/** The edits with their mirror images, about the middle of the map. */
export function mirrored<Edit extends Run | CellEdit>(editor: Editor, edits: Iterable<Edit>): Iterable<Edit> {
  const { mirrorX, mirrorY } = editor.choices
  const { x, y, width, height } = editor.level.bounds ?? { x: 0, y: 0, width: 0, height: 0 }
  const [flipX, flipY] = [turnCell(editor, 'flipX'), turnCell(editor, 'flipY')]
  const lengthOf = (edit: Edit) => ('length' in edit ? edit.length : 1)
  const both = (all: Edit[], on: boolean, image: (edit: Edit) => Edit) =>
    on ? [...all.map(image), ...all] : all
  if (!mirrorX && !mirrorY) return edits
  const across = both([...edits], mirrorX, (edit) => ({
    ...edit,
    x: 2 * x + width - edit.x - lengthOf(edit),
    value: flipX(edit.value),
  }))
  return both(across, mirrorY, (edit) => ({
    ...edit,
    y: 2 * y + height - 1 - edit.y,
    value: flipY(edit.value),
  }))
}

export function paintEdits(editor: Editor, edits: Iterable<CellEdit>): void {
  const { selection, layer } = editor.choices
  const allowed = [...mirrored(editor, edits)].filter((edit) => {
    const refusal = editor.kit.refuses?.(edit)
    if (refusal && !editor.choices.message) editor.say(tell(refusal))
    return !refusal && (!selection || selection.has(edit.x, edit.y))
  })
  editor.document.paint(layer, allowed)
}

/** A tile's chance is its probability, times how often the stamp has it. */
function randomTiles({ layer, level }: Editor, { values }: Stamp) {
  const counts = new Map<number, number>()
  for (const cell of values) if (cell) counts.set(cell, (counts.get(cell) ?? 0) + 1)
  return picker([...counts.keys()], (cell) => {
    const tileset = layer?.type === 'tile' ? tilesetAt(level, slotOf(cell)) : undefined
    return counts.get(cell)! * ((tileset && tileOf(tileset, tileIdOf(cell))?.probability) ?? 1)
  })
}

/** What the stamp puts in each cell of an area: itself repeated from a corner, or one of its tiles at random. */
export function* editsOver(editor: Editor, area: Area, corner: Point): Generator<CellEdit> {
  const stamp = stampIn(editor)
  const pick = editor.choices.random && randomTiles(editor, stamp)
  for (const { x, y } of area.cells()) {
    const value = pick ? (pick(Math.random) ?? 0) : patternAt(stamp, corner, x, y)
    if (value || stamp.values.length === 1) yield { x, y, value }
  }
}

/** Paints or erases an area with whatever is in hand, mirrored and kept inside the selection. */
export function paintArea(editor: Editor, area: Area, corner: Point, erase = false): void {
  const { document, choices, level, kit } = editor
  const { values } = stampIn(editor)
  const brush = terrainIn(editor)
  const plain = erase ? 0 : values.length === 1 ? values[0] : undefined
  if (brush && (!erase || fadesOut(brush.tileset, brush.set, brush.terrain))) {
    const whole = Area.of(mirrored(editor, area.runs(0)))
    const stroke = choices.selection ? whole.within(choices.selection) : whole
    const { edits, missing } = paintTerrain(
      level,
      choices.layer,
      erase ? { ...brush, terrain: 0 } : brush,
      stroke,
      Math.random,
    )
    document.paintRuns(choices.layer, edits)
    if (missing.length)
      editor.choose({
        highlighted: [...choices.highlighted, ...missing],
        message: t('The terrain set has no tile for the marked cells.'),
      })
  } else if (plain === undefined || (kit.refuses && !erase))
    paintEdits(editor, editsOver(editor, area, corner))
  else if (!choices.selection) document.paintRuns(choices.layer, mirrored(editor, area.runs(plain)))
  else
    document.paintRuns(
      choices.layer,
      Area.of(mirrored(editor, area.runs(0)))
        .within(choices.selection)
        .runs(plain),
    )
}
