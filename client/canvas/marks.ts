import { shapeOf } from '../../shared/drawing/object-shape.ts'
import { objectsIn, trace } from '../../shared/drawing/object-layer.ts'
import { centreOf, bordersOf } from '../../shared/geometry/geometry.ts'
import { collisionOutlines } from '../../shared/kits/general/collision.ts'
import { cellReader } from '../../shared/level/cells.ts'
import { contains, grow, intersect, type Rect, type Point } from '../../shared/level/rect.ts'
import type { Area } from '../../shared/painting/area.ts'
import type { Person } from '../editor/people.ts'
import { local } from '../locales/language.ts'
import { ACCENT, ALARM, type Paper } from './paper.ts'
import { outlineOf } from './scene.ts'

const MOST_LABELS = 150
const MOST_OUTLINED = { chunks: 256, cells: 1500 }

/** The cells in the window and in the map, if they are at least this many screen pixels wide. */
function closeCells(
  { editor: { level, geometry }, visible, unit }: Paper,
  leastWidth: number,
): Rect | undefined {
  if (geometry.width / unit < leastWidth) return undefined
  return level.bounds ? intersect(visible, level.bounds) : visible
}

function grid(paper: Paper): void {
  const { geometry, kit } = paper.editor
  const cells = closeCells(paper, geometry.square ? 8 : 18)
  if (!cells) return
  const draw = () => {
    if (!geometry.square) return geometry.inDrawOrder(cells, (x, y) => paper.traceCell({ x, y }))
    for (let i = 0; i <= cells.width; i++)
      trace(paper.context, outlineOf(geometry, { ...cells, x: cells.x + i, width: 0 }).slice(1, 3), false)
    for (let i = 0; i <= cells.height; i++)
      trace(paper.context, outlineOf(geometry, { ...cells, y: cells.y + i, height: 0 }).slice(0, 2), false)
  }
  paper.shape(draw, kit.gridColour ?? '#10101c50', undefined, 1)
}

function numbersAndCollisions(paper: Paper): void {
  const { level, layer, geometry, choices } = paper.editor
  const cells = closeCells(paper, layer?.type === 'value' ? 48 : 10)
  if (!cells || !layer) return
  const read = cellReader(level.cells, layer.id)
  if (layer.type === 'value') {
    Object.assign(paper.context, {
      font: `${11 * paper.unit}px system-ui`,
      textAlign: 'center',
      textBaseline: 'middle',
      fillStyle: '#000000b0',
    })
    geometry.inDrawOrder(cells, (x, y) => {
      const centre = centreOf(geometry, { x, y })
      if (read(x, y)) paper.context.fillText(String(read(x, y) | 0), centre.x, centre.y)
    })
  } else if (choices.collisions && layer.type === 'tile') {
    const draw = () =>
      geometry.inDrawOrder(cells, (x, y) => {
        for (const outline of collisionOutlines(level, read(x, y), { x, y })) trace(paper.context, outline)
      })
    paper.shape(draw, '#ffb340', '#ffb34048', 1)
  }
}

function objectLabels(paper: Paper): void {
  const { level, layer, choices } = paper.editor
  if (layer?.type !== 'object' || !choices.labels || layer.objects.length > 20_000) return
  const named = objectsIn(level, layer, paper.camera.seen).filter((object) => object.name || object.class)
  for (const object of named.length > MOST_LABELS ? [] : named) {
    const { box } = shapeOf(level, object)
    paper.label(
      (object.name || object.class).slice(0, 40),
      { x: box.x + box.width / 2, y: box.y },
      '#23252ed0',
      { y: -16 },
    )
  }
}

const rims = new WeakMap<Area, Point[]>()

/** Its outline is exact unless that has too many edges to draw in each frame. */
function selection(paper: Paper, area: Area): void {
  const { geometry, choices } = paper.editor
  if (!choices.version) paper.area(area, `${ACCENT}60`)
  if (area.chunks.size > MOST_OUTLINED.chunks) return
  if (!rims.has(area)) rims.set(area, [...area.minus(area.interior()).cells()])
  const rim = rims.get(area)!.filter(({ x, y }) => contains(paper.visible, x, y))
  if (rim.length > MOST_OUTLINED.cells)
    return paper.polygon(outlineOf(geometry, area.rect!), '#ffffff', undefined, 1, true)
  const edges = rim.flatMap((cell) => bordersOf(geometry, cell, ({ x, y }) => !area.has(x, y)))
  paper.shape(() => edges.forEach((edge) => trace(paper.context, edge, false)), '#ffffff', undefined, 1.5)
}

/** What lies on the current layer, and moves with its offset. */
export function drawLayerMarks(paper: Paper): void {
  const { choices, kit, geometry, level } = paper.editor
  if (choices.grid) grid(paper)
  numbersAndCollisions(paper)
  for (const { label, colour, ...cell } of kit.markers ?? []) {
    const box = grow(geometry.pixelRect({ ...cell, width: 1, height: 1 }), -5)
    paper.shape(
      () => paper.context.roundRect(box.x, box.y, box.width, box.height, 7),
      colour,
      undefined,
      1.5,
      true,
    )
    Object.assign(paper.context, {
      font: '600 9px system-ui',
      textAlign: 'center',
      textBaseline: 'middle',
      fillStyle: colour,
    })
    paper.context.fillText(local(label), box.x + box.width / 2, box.y + box.height / 2)
  }
  if (choices.selection) selection(paper, choices.selection)
  if (choices.version) return paper.area(choices.version.changed, '#ffc83d90')
  for (const { severity, cells } of paper.editor.problems) {
    paper.cells(
      cells,
      severity === 'error' ? ALARM : '#f5b83d',
      severity === 'error' ? `${ALARM}50` : undefined,
    )
  }
  paper.cells(choices.highlighted, '#ffffff', `${ALARM}60`, 3)
  objectLabels(paper)
  if (level.bounds && choices.mirrorX)
    paper.polygon(
      outlineOf(geometry, { ...level.bounds, width: level.bounds.width / 2 }).slice(1, 3),
      ACCENT,
      undefined,
      1,
    )
  if (level.bounds && choices.mirrorY)
    paper.polygon(
      outlineOf(geometry, { ...level.bounds, height: level.bounds.height / 2 }).slice(2),
      ACCENT,
      undefined,
      1,
    )
}

/** Someone outside the window is a label at its edge. */
function person(paper: Paper, { name, colour, cursor, view, selection = [], objects = [] }: Person): void {
  const { level, geometry, document } = paper.editor
  for (const rect of selection)
    paper.polygon(outlineOf(geometry, rect), selection.length > 1 ? undefined : colour, `${colour}48`, 1.5)
  for (const id of objects) {
    const found = document.findObject(id)
    if (found) paper.polygon(shapeOf(level, found.object).outline, colour)
  }
  const at = cursor ?? view
  const inside = grow(paper.camera.seen, -14 * paper.unit)
  if (!at || (!cursor && contains(inside, at.x, at.y))) return
  if (!contains(inside, at.x, at.y)) {
    const x = Math.max(inside.x, Math.min(inside.x + inside.width, at.x))
    const y = Math.max(inside.y, Math.min(inside.y + inside.height, at.y))
    const arrow = '→↘↓↙←↖↑↗'[(Math.round(Math.atan2(at.y - y, at.x - x) / (Math.PI / 4)) + 8) % 8]!
    return paper.label(`${arrow} ${name}`, { x, y }, colour, { align: (x - inside.x) / inside.width })
  }
  paper.at(at, (context) => {
    const arrow = new Path2D('M0 0 L15 7 L8.500 9 L6 15.500 Z')
    Object.assign(context, { fillStyle: colour, strokeStyle: '#ffffff', lineWidth: 3, lineJoin: 'round' })
    context.stroke(arrow)
    context.fill(arrow)
  })
  paper.label(name, at, colour, { x: 12, y: 24, align: 0 })
}

export function drawTeamMarks(paper: Paper): void {
  const { comments, geometry, choices, people } = paper.editor
  const pin = (cell: Point, text: string, colour: string) =>
    paper.at(centreOf(geometry, cell), (context) => {
      context.beginPath()
      context.roundRect(0, -24, 24, 24, [12, 12, 12, 2])
      Object.assign(context, {
        fillStyle: colour,
        strokeStyle: '#ffffff',
        lineWidth: 3,
        font: '600 12px system-ui',
        textAlign: 'center',
        textBaseline: 'middle',
      })
      context.stroke()
      context.fill()
      context.fillStyle = '#ffffff'
      context.fillText(text, 12, -11.5)
    })
  comments.threads.forEach((thread, i) => {
    if (!thread.resolved || thread.id === choices.thread)
      pin(thread, String(i + 1), thread.comments[0]!.colour)
  })
  if (typeof choices.thread === 'object') pin(choices.thread, '+', people.me.colour)
  for (const other of people.others) if (!other.play) person(paper, other)
}
