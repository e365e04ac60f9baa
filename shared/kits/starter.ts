import type { Bundle, StarterFiles } from '../level/bundle.ts'
import { keepPicture } from '../level/picture-file.ts'
import { CellGrid } from '../level/cells.ts'
import { makeLayer } from '../level/layer.ts'
import { makeLevel } from '../level/level.ts'
import { enforce } from '../level/limits.ts'
import { makeSheet, makeTileset } from '../level/tileset.ts'
import type { Kit } from './kit.ts'

/** A tileset in slot 0, cut from a picture that ships with Tileroom. */
export async function starterTileset(
  platform: StarterFiles,
  path: string,
  tileWidth: number,
  tileHeight = tileWidth,
) {
  const pictures = new Map<string, Uint8Array>()
  const file = path.replace(/.*\//, '')
  const picture = keepPicture(pictures, file, await platform.starter(path))!
  const size = { tileWidth, tileHeight }
  const sheet = makeSheet(size, { picture, margin: 0, spacing: 0 })
  return {
    pictures,
    sheet,
    tileset: makeTileset({ slot: 0, name: file.replace(/\..*/, ''), ...size, sheet }),
  }
}

export interface BoardFile {
  name: string
  stage?: number
  rows: number[][]
}

export async function boardLevel(
  kit: Kit,
  { name, stage, rows }: BoardFile,
  platform: StarterFiles,
): Promise<Bundle> {
  const { tiles, background } = kit.codeFile!
  const bounds = { x: 0, y: 0, width: rows[0]?.length ?? 0, height: rows.length }
  enforce('side', Math.max(bounds.width, bounds.height))
  const { pictures, tileset } = await starterTileset(platform, tiles.path, tiles.side)
  const cells = new CellGrid()
  cells.writeRect('board', bounds, rows.flat())
  const level = makeLevel({
    name,
    kit: kit.id,
    tileWidth: tiles.side,
    tileHeight: tiles.side,
    background,
    bounds,
    properties: stage === undefined ? [] : [{ name: 'stage', type: 'int', value: stage }],
    tilesets: [tileset],
    layers: [makeLayer('tile', { id: 'board', name: 'Board' })],
    cells,
  })
  return { level, pictures }
}
