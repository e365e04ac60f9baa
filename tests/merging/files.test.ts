import { expect, test } from 'vitest'
import { platform } from '../../server/platform.ts'
import { createDocument, openDocument } from '../../shared/document/stored.ts'
import { cellAt, CellGrid } from '../../shared/level/cells.ts'
import { movedTo } from '../../shared/geometry/moved.ts'
import { cellLayers } from '../../shared/level/layer.ts'
import { MapFile } from '../../shared/merging/map-file.ts'
import { merge } from '../../shared/merging/merge.ts'
import { isAnotherMap } from '../../shared/merging/origin.ts'
import { template, write } from '../setup/levels.ts'

function painted(level, x, value) {
  const ids = cellLayers(level).map(({ id }) => id)
  const cells = CellGrid.copyOf(level.cells, ids)
  cells.set(ids[0], level.bounds.x + x, level.bounds.y + 3, value)
  return { ...level, cells }
}

const cases = Object.entries({
  topdown: ['level', 'tmx', 'tmj', 'csv', 'xlsx'],
  hex: ['tmx'],
  'tank-1': ['level', 'tmx', 'csv'],
  strategy: ['strategy-bin', 'csv'],
}).flatMap(([id, formats]) => formats.map((format) => [id, format]))

test.each(cases)("a %s map as %s brings back its one edit, and none of the room's", async (id, format) => {
  const { level, pictures } = await template(id)
  // Most formats know no origin but (0, 0).
  const base = openDocument(createDocument(id === 'tank-1' ? level : movedTo(level, { x: -3, y: 5 }))).level
  const at = (one, x) => cellAt(one.cells, cellLayers(base)[0].id, base.bounds!.x + x, base.bounds!.y + 3)
  const other = (x) => (at(base, x) === 1 ? 2 : 1)
  const { files } = await write({ level: painted(base, 2, other(2)), pictures }, format)
  const upload = new Map(Object.entries(files).slice(0, 1))
  const file = await MapFile.open({
    upload,
    options: { format },
    platform,
    pictures: async (hash) => pictures.get(hash),
    newSlot: () => 9,
  })
  const fork = await file.forkFrom(base)
  const merged = merge(painted(base, 4, other(4)), fork)
  expect([merged.changes, merged.conflicts, isAnotherMap(fork, false)]).toEqual([1, [], false])
  expect([at(merged.level, 2), at(merged.level, 4)]).toEqual([other(2), other(4)])
})
