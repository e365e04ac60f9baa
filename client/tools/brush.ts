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
import { t, messageText } from '../locales/language.ts'
import type { LevelContext, ToolContext } from '../state/contexts.ts'

/** On an infinite map a fill stops at the window, and at this many cells from where it starts. */
const FILL_REACH = 512

export const onCells = ({ layer }: LevelContext): boolean => layer?.type === 'tile' || layer?.type === 'value'

export const onCellsWith =
  (feature: keyof Features) =>
  (map: ToolContext): boolean =>
    onCells(map) && !!map.kit.features[feature]

export const currentStamp = ({ layer, user }: ToolContext): Stamp =>
  layer?.type === 'value' ? user.values : user.stamp

export const chooseStamp = (map: ToolContext, stamp: Stamp): void =>
  map.user.set(map.layer?.type === 'value' ? { values: stamp } : { stamp, terrain: undefined })

export function currentTerrain({
  level,
  layer,
  geometry,
  user: { terrain },
}: ToolContext): TerrainBrush | undefined {
  const tileset =
    terrain && layer?.type === 'tile' && geometry.square ? tilesetAt(level, terrain.slot) : undefined
  const set = tileset?.wangSets.find(({ id }) => id === terrain!.set)
  return tileset && set?.terrains[terrain!.terrain - 1] && { tileset, set, terrain: terrain!.terrain }
}

/** Tiles turn with a stamp. Values and a kit's codes do not. */
export const turnCell = ({ layer, kit, geometry }: ToolContext, turn: Turn) =>
  layer?.type === 'value' || !kit.features.tiles
    ? (cell: number) => cell
    : (cell: number) => turnTile(cell, turn, geometry)

export function limitFor({ level, geometry, camera }: ToolContext, from: Point): Rect {
  const near = grow({ ...from, width: 1, height: 1 }, FILL_REACH)
  return level.bounds ?? intersect(near, geometry.cellRect(camera.seen)) ?? near
}

/** The edits with their mirror images, about the middle of the map. */
export function mirrored<Edit extends Run | CellEdit>(
  map: ToolContext,
  edits: Iterable<Edit>,
): Iterable<Edit> {
  const { mirrorX, mirrorY } = map.user
  const { x, y, width, height } = map.level.bounds ?? { x: 0, y: 0, width: 0, height: 0 }
  const [flipX, flipY] = [turnCell(map, 'flipX'), turnCell(map, 'flipY')]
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

export function paintCells(map: ToolContext, edits: Iterable<CellEdit>): void {
  const { selection, layer } = map.view
  const allowed = [...mirrored(map, edits)].filter((edit) => {
    const refusal = map.kit.refuses?.(edit)
    if (refusal && !map.view.message) map.view.say(messageText(refusal))
    return !refusal && (!selection || selection.has(edit.x, edit.y))
  })
  map.document.paint(layer, allowed)
}

/** A tile's chance is its probability, times how often the stamp has it. */
function randomTiles({ layer, level }: ToolContext, { values }: Stamp) {
  const counts = new Map<number, number>()
  for (const cell of values) if (cell) counts.set(cell, (counts.get(cell) ?? 0) + 1)
  return picker([...counts.keys()], (cell) => {
    const tileset = layer?.type === 'tile' ? tilesetAt(level, slotOf(cell)) : undefined
    return counts.get(cell)! * ((tileset && tileOf(tileset, tileIdOf(cell))?.probability) ?? 1)
  })
}

/** What the stamp puts in each cell of an area: itself repeated from a corner, or one of its tiles at random. */
export function* editsOver(map: ToolContext, area: Area, corner: Point): Generator<CellEdit> {
  const stamp = currentStamp(map)
  const pick = map.user.random && randomTiles(map, stamp)
  for (const { x, y } of area.cells()) {
    const value = pick ? (pick(Math.random) ?? 0) : patternAt(stamp, corner, x, y)
    if (value || stamp.values.length === 1) yield { x, y, value }
  }
}

/** Paints or erases an area with whatever is in hand, mirrored and kept inside the selection. */
export function paintArea(map: ToolContext, area: Area, corner: Point, erase = false): void {
  const { document, view, level, kit } = map
  const { values } = currentStamp(map)
  const brush = currentTerrain(map)
  const plain = erase ? 0 : values.length === 1 ? values[0] : undefined
  if (brush && (!erase || fadesOut(brush.tileset, brush.set, brush.terrain))) {
    const whole = Area.of(mirrored(map, area.runs(0)))
    const stroke = view.selection ? whole.within(view.selection) : whole
    const { edits, missing } = paintTerrain(
      level,
      view.layer,
      erase ? { ...brush, terrain: 0 } : brush,
      stroke,
      Math.random,
    )
    document.paintRuns(view.layer, edits)
    if (missing.length)
      map.view.set({
        highlighted: [...view.highlighted, ...missing],
        message: t('The terrain set has no tile for the marked cells.'),
      })
  } else if (plain === undefined || (kit.refuses && !erase)) paintCells(map, editsOver(map, area, corner))
  else if (!view.selection) document.paintRuns(view.layer, mirrored(map, area.runs(plain)))
  else
    document.paintRuns(
      view.layer,
      Area.of(mirrored(map, area.runs(0)))
        .within(view.selection)
        .runs(plain),
    )
}
