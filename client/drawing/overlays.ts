import type { Comments } from '../../shared/document/comments.ts'
import { objectsIn, trace } from '../../shared/drawing/object-layer.ts'
import { shapeOf } from '../../shared/drawing/object-shape.ts'
import { centreOf, bordersOf } from '../../shared/geometry/geometry.ts'
import { collisionOutlines } from '../../shared/kits/general/collision.ts'
import { cellReader } from '../../shared/level/cells.ts'
import type { Problem } from '../../shared/level/problem.ts'
import { contains, grow, intersect, type Rect, type Point } from '../../shared/level/rect.ts'
import type { Area } from '../../shared/painting/area.ts'
import { localized } from '../locales/language.ts'
import type { DrawingContext } from '../state/contexts.ts'
import type { People, Person } from '../state/people.ts'
import { ACCENT, ALARM, type OverlayPainter } from './overlay-painter.ts'
import { outlineOf } from './scene.ts'

interface OverlayContext extends DrawingContext {
  readonly problems: readonly Problem[]
  readonly comments: Pick<Comments, 'threads'>
  readonly people: Pick<People, 'me' | 'others'>
}

const MOST_LABELS = 150
const MOST_OUTLINED = { chunks: 256, cells: 1500 }

/** The cells in the window and in the map, if they are at least this many screen pixels wide. */
function closeCells(
  { map: { level, geometry }, visible, unit }: OverlayPainter,
  leastWidth: number,
): Rect | undefined {
  if (geometry.width / unit < leastWidth) return undefined
  return level.bounds ? intersect(visible, level.bounds) : visible
}

function drawGrid(map: OverlayContext, painter: OverlayPainter): void {
  const { geometry, kit } = map
  const cells = closeCells(painter, geometry.square ? 8 : 18)
  if (!cells) return
  const draw = () => {
    if (!geometry.square) return geometry.inDrawOrder(cells, (x, y) => painter.traceCell({ x, y }))
    for (let i = 0; i <= cells.width; i++)
      trace(painter.context, outlineOf(geometry, { ...cells, x: cells.x + i, width: 0 }).slice(1, 3), false)
    for (let i = 0; i <= cells.height; i++)
      trace(painter.context, outlineOf(geometry, { ...cells, y: cells.y + i, height: 0 }).slice(0, 2), false)
  }
  painter.shape(draw, kit.gridColour ?? '#10101c50', undefined, 1)
}

function drawNumbersAndCollisions(map: OverlayContext, painter: OverlayPainter): void {
  const { level, layer, geometry, user } = map
  const cells = closeCells(painter, layer?.type === 'value' ? 48 : 10)
  if (!cells || !layer) return
  const read = cellReader(level.cells, layer.id)
  if (layer.type === 'value') {
    Object.assign(painter.context, {
      font: `${11 * painter.unit}px system-ui`,
      textAlign: 'center',
      textBaseline: 'middle',
      fillStyle: '#000000b0',
    })
    geometry.inDrawOrder(cells, (x, y) => {
      const centre = centreOf(geometry, { x, y })
      if (read(x, y)) painter.context.fillText(String(read(x, y) | 0), centre.x, centre.y)
    })
  } else if (user.collisions && layer.type === 'tile') {
    const draw = () =>
      geometry.inDrawOrder(cells, (x, y) => {
        for (const outline of collisionOutlines(level, read(x, y), { x, y })) trace(painter.context, outline)
      })
    painter.shape(draw, '#ffb340', '#ffb34048', 1)
  }
}

function drawObjectLabels(map: OverlayContext, painter: OverlayPainter): void {
  const { level, layer, user } = map
  if (layer?.type !== 'object' || !user.labels || layer.objects.length > 20_000) return
  const named = objectsIn(level, layer, painter.camera.seen).filter((object) => object.name || object.class)
  for (const object of named.length > MOST_LABELS ? [] : named) {
    const { box } = shapeOf(level, object)
    painter.label(
      (object.name || object.class).slice(0, 40),
      { x: box.x + box.width / 2, y: box.y },
      '#23252ed0',
      { y: -16 },
    )
  }
}

const edgeCells = new WeakMap<Area, Point[]>()

/** Its outline is exact unless that has too many edges to draw in each frame. */
function drawSelectedCells(map: OverlayContext, painter: OverlayPainter, area: Area): void {
  const { geometry, view } = map
  if (!view.version) painter.area(area, `${ACCENT}60`)
  if (area.chunks.size > MOST_OUTLINED.chunks) return
  if (!edgeCells.has(area)) edgeCells.set(area, [...area.minus(area.interior()).cells()])
  const edge = edgeCells.get(area)!.filter(({ x, y }) => contains(painter.visible, x, y))
  if (edge.length > MOST_OUTLINED.cells)
    return painter.polygon(outlineOf(geometry, area.rect!), '#ffffff', undefined, 1, true)
  const edges = edge.flatMap((cell) => bordersOf(geometry, cell, ({ x, y }) => !area.has(x, y)))
  painter.shape(() => edges.forEach((edge) => trace(painter.context, edge, false)), '#ffffff', undefined, 1.5)
}

/** What lies on the current layer, and moves with its offset. */
export function drawLayerOverlays(map: OverlayContext, painter: OverlayPainter): void {
  const { user, view, kit, geometry, level } = map
  if (user.grid) drawGrid(map, painter)
  drawNumbersAndCollisions(map, painter)
  for (const { label, colour, ...cell } of kit.markers ?? []) {
    const box = grow(geometry.pixelRect({ ...cell, width: 1, height: 1 }), -5)
    painter.shape(
      () => painter.context.roundRect(box.x, box.y, box.width, box.height, 7),
      colour,
      undefined,
      1.5,
      true,
    )
    Object.assign(painter.context, {
      font: '600 9px system-ui',
      textAlign: 'center',
      textBaseline: 'middle',
      fillStyle: colour,
    })
    painter.context.fillText(localized(label), box.x + box.width / 2, box.y + box.height / 2)
  }
  if (view.selection) drawSelectedCells(map, painter, view.selection)
  if (view.version) return painter.area(view.version.changed, '#ffc83d90')
  for (const { severity, cells } of map.problems) {
    painter.cells(
      cells,
      severity === 'error' ? ALARM : '#f5b83d',
      severity === 'error' ? `${ALARM}50` : undefined,
    )
  }
  painter.cells(view.highlighted, '#ffffff', `${ALARM}60`, 3)
  drawObjectLabels(map, painter)
  if (level.bounds && user.mirrorX)
    painter.polygon(
      outlineOf(geometry, { ...level.bounds, width: level.bounds.width / 2 }).slice(1, 3),
      ACCENT,
      undefined,
      1,
    )
  if (level.bounds && user.mirrorY)
    painter.polygon(
      outlineOf(geometry, { ...level.bounds, height: level.bounds.height / 2 }).slice(2),
      ACCENT,
      undefined,
      1,
    )
}

/** Someone outside the window is a label at its edge. */
function drawPerson(
  map: OverlayContext,
  painter: OverlayPainter,
  { name, colour, cursor, view, selection = [], objects = [] }: Person,
): void {
  const { level, geometry, document } = map
  for (const rect of selection)
    painter.polygon(outlineOf(geometry, rect), selection.length > 1 ? undefined : colour, `${colour}48`, 1.5)
  for (const id of objects) {
    const found = document.findObject(id)
    if (found) painter.polygon(shapeOf(level, found.object).outline, colour)
  }
  const at = cursor ?? view
  const inside = grow(painter.camera.seen, -14 * painter.unit)
  if (!at || (!cursor && contains(inside, at.x, at.y))) return
  if (!contains(inside, at.x, at.y)) {
    const x = Math.max(inside.x, Math.min(inside.x + inside.width, at.x))
    const y = Math.max(inside.y, Math.min(inside.y + inside.height, at.y))
    const arrow = '→↘↓↙←↖↑↗'[(Math.round(Math.atan2(at.y - y, at.x - x) / (Math.PI / 4)) + 8) % 8]!
    return painter.label(`${arrow} ${name}`, { x, y }, colour, { align: (x - inside.x) / inside.width })
  }
  painter.at(at, (context) => {
    const arrow = new Path2D('M0 0 L15 7 L8.500 9 L6 15.500 Z')
    Object.assign(context, { fillStyle: colour, strokeStyle: '#ffffff', lineWidth: 3, lineJoin: 'round' })
    context.stroke(arrow)
    context.fill(arrow)
  })
  painter.label(name, at, colour, { x: 12, y: 24, align: 0 })
}

export function drawTeamOverlays(map: OverlayContext, painter: OverlayPainter): void {
  const { comments, geometry, view, people } = map
  const pin = (cell: Point, text: string, colour: string) =>
    painter.at(centreOf(geometry, cell), (context) => {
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
    if (!thread.resolved || thread.id === view.thread) pin(thread, String(i + 1), thread.comments[0]!.colour)
  })
  if (typeof view.thread === 'object') pin(view.thread, '+', people.me.colour)
  for (const other of people.others) if (!other.play) drawPerson(map, painter, other)
}
