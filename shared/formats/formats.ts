import type { Level } from '../level/level.ts'
import type { Text } from '../messages/message.ts'
import type { Format } from './format.ts'

export interface FormatEntry {
  id: string
  name: Text
  /** The first is the one that is written. */
  extensions: string[]
  mime: string
  reads?: true
  writes?: true
  /** The names that `--option` takes. */
  options?: string[]
  /** Its files are whole without the pictures that they name. */
  picturesOptional?: true
  /** Tells its files from others with the same extension, by their text. */
  signature?: RegExp
  /** Whether the Export menu offers it. By default it does. */
  suits?(level: Level): boolean
  load(): Promise<Format>
}

const JSON_TYPE = 'application/json'
const BINARY = 'application/octet-stream'
const hasTiles = (level: Level) => level.tilesets.length > 0

/** The code of each is loaded when it is first used. Of two that share an extension, the first is the default. */
export const formats: readonly FormatEntry[] = [
  {
    id: 'level',
    name: { en: 'Level JSON', zh: '关卡 JSON' },
    extensions: ['json'],
    mime: JSON_TYPE,
    reads: true,
    writes: true,
    options: ['version'],
    signature: /"cols"\s*:/,
    load: () => import('./level/format.ts'),
  },
  {
    id: 'tmx',
    name: { en: 'Tiled map (XML)', zh: 'Tiled 地图（XML）' },
    extensions: ['tmx', 'xml'],
    mime: 'application/xml',
    reads: true,
    writes: true,
    options: ['encoding', 'tilesets'],
    signature: /<map[\s>]/,
    load: async () => (await import('./tiled/format.ts')).tmx,
  },
  {
    id: 'tmj',
    name: { en: 'Tiled map (JSON), for Phaser', zh: 'Tiled 地图（JSON），可用于 Phaser' },
    extensions: ['tmj', 'json'],
    mime: JSON_TYPE,
    reads: true,
    writes: true,
    options: ['encoding', 'tilesets'],
    signature: /"renderorder"\s*:|"tilelayer"|"nextobjectid"\s*:|"type"\s*:\s*"map"/,
    load: async () => (await import('./tiled/format.ts')).tmj,
  },
  {
    id: 'ldtk',
    name: { en: 'LDtk project', zh: 'LDtk 项目' },
    extensions: ['ldtk', 'json'],
    mime: JSON_TYPE,
    reads: true,
    options: ['level'],
    signature: /"jsonVersion"\s*:/,
    load: () => import('./ldtk/format.ts'),
  },
  {
    id: 'godot',
    name: { en: 'Godot 4 scene', zh: 'Godot 4 场景' },
    extensions: ['tscn'],
    mime: 'text/plain; charset=utf-8',
    writes: true,
    suits: hasTiles,
    load: () => import('./godot/format.ts'),
  },
  {
    id: 'csv',
    name: { en: 'CSV', zh: 'CSV' },
    extensions: ['csv', 'tsv'],
    mime: 'text/csv; charset=utf-8',
    reads: true,
    writes: true,
    options: ['layer', 'kit', 'mapWidth'],
    load: () => import('./sheets/csv.ts'),
  },
  {
    id: 'xlsx',
    name: { en: 'Excel', zh: 'Excel' },
    extensions: ['xlsx'],
    mime: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    reads: true,
    writes: true,
    options: ['layer', 'kit', 'mapWidth'],
    load: () => import('./sheets/xlsx.ts'),
  },
  {
    id: 'png',
    name: { en: 'PNG picture', zh: 'PNG 图片' },
    extensions: ['png'],
    mime: 'image/png',
    writes: true,
    options: ['scale'],
    load: () => import('./png.ts'),
  },
  {
    id: 'strategy-bin',
    name: { en: 'Strategy map', zh: '战略地图' },
    extensions: ['bin'],
    mime: BINARY,
    reads: true,
    writes: true,
    suits: (level) => level.layers.some(({ name }) => name === 'blockType'),
    load: () => import('./strategy-bin.ts'),
  },
  {
    id: 'object-bin',
    name: { en: 'Object list', zh: '对象列表' },
    extensions: ['bin'],
    mime: BINARY,
    reads: true,
    writes: true,
    picturesOptional: true,
    suits: hasTiles,
    load: () => import('./object-bin.ts'),
  },
]
