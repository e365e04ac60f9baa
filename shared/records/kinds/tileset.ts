import { tilesetSchema } from '../../level/tileset.ts'
import { fields } from '../shapes/shape.ts'
import type { KindDescriptor } from './kind.ts'
import { properties } from './property-shapes.ts'
import { sheet, tiles, wangSets } from './tileset-shapes.ts'

export const tileset = {
  noun: { en: 'tileset', zh: '图块集' },
  schema: tilesetSchema,
  shape: fields({ properties, sheet, tiles, wangSets }),
  references: {
    properties: 'properties',
    tiles: { id: 'tile id', properties: 'properties', animation: { tile: 'tile id' } },
    wangSets: { tile: 'tile id', terrains: { tile: 'tile id' }, tiles: { id: 'tile id' } },
  },
  namedBy: 'slot',
  knownBy: 'slot',
  held: { list: 'tilesets', by: ['map'] },
  sortedBy: 'slot',
} satisfies KindDescriptor
