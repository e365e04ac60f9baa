import { allLayers, type LayerType } from '../level/layer.ts'
import type { Level } from '../level/level.ts'
import type { Message, Text } from '../messages/message.ts'

const things = {
  tile: { en: 'tile layers', zh: '图块层' },
  value: { en: 'value layers', zh: '数值层' },
  object: { en: 'object layers', zh: '对象层' },
  image: { en: 'image layers', zh: '图片层' },
  group: { en: 'layer groups', zh: '图层组' },
  objects: { en: 'objects with no tile, in layers', zh: '以下图层中没有图块的对象' },
  shapes: { en: 'the shapes of objects', zh: '对象的形状' },
  outside: { en: 'objects outside the map', zh: '地图之外的对象' },
  extents: {
    en: 'all but the middle cell of objects that cover several',
    zh: '跨多个格子的对象中，中心格以外的部分',
  },
  vertices: {
    en: 'where vertices lie within their cells (the cells are kept), in objects',
    zh: '以下对象的顶点在格子内的位置（所在格子已保留）',
  },
  objectTiles: { en: 'the tiles of objects', zh: '对象的图块' },
  references: {
    en: 'links to objects that are not in the export (0 is written), in',
    zh: '以下各项中指向未导出对象的链接（写为 0）',
  },
  legends: { en: 'legends of layers', zh: '图层的图例' },
  classes: { en: 'classes', zh: '类' },
  stagger: {
    en: 'that the other rows or columns are the shifted ones here, counted from the first cell, in',
    zh: '从第一格数起，以下地图错开的是另一组行或列',
  },
  properties: { en: 'properties', zh: '属性' },
  tilesets: { en: 'tilesets', zh: '图块集' },
  flips: { en: 'flipped or turned tiles, in layers', zh: '以下图层中图块的翻转和旋转' },
  look: { en: 'opacity, tint, offset or parallax of layers', zh: '图层的不透明度、色调、偏移或视差' },
  parallax: { en: 'parallax or repeating of layers', zh: '图层的视差或重复' },
  animations: { en: 'tile animations, in tilesets', zh: '以下图块集中的图块动画' },
  terrains: { en: 'terrain sets', zh: '地形集' },
  colourKeys: { en: 'colour keys of pictures', zh: '图片的透明色' },
  strayTiles: { en: 'tiles that no tileset has, in layers', zh: '以下图层中不属于任何图块集的图块' },
  templates: {
    en: 'links to object templates (the objects are whole)',
    zh: '对象模板的链接（对象本身完整）',
  },
  zstd: { en: 'zstd compression (zlib is used), in layers', zh: '以下图层的 zstd 压缩（改用 zlib）' },
  rules: {
    en: 'auto-layer rules (their tiles are kept), in layers',
    zh: '以下图层的自动规则（生成的图块已保留）',
  },
  levels: { en: 'other levels of the project', zh: '项目中的其他关卡' },
  columns: { en: 'columns', zh: '列' },
  rows: { en: 'rows that are not numbers', zh: '不是数字的行' },
  sheets: { en: 'sheets', zh: '工作表' },
  fields: { en: 'fields', zh: '字段' },
} satisfies Record<LayerType, Text> & Record<string, Text>

export type Thing = keyof typeof things

const MOST_NAMES = 20

/** What an import or export has to tell, with what it could not carry gathered by kind. */
export class Notes {
  private readonly said = new Map<string, Message>()
  private readonly lost = new Map<Thing, Set<string>>()

  add(message: Message): void {
    if (!this.said.has(message.text.en)) this.said.set(message.text.en, message)
  }

  lose(thing: Thing, ...names: string[]): void {
    for (const name of names) this.lost.set(thing, (this.lost.get(thing) ?? new Set<string>()).add(name))
  }

  /** For a format that holds some layers' cells and nothing else. */
  loseAllBut(level: Level, layers: readonly { id: string }[], properties: readonly string[] = []): void {
    for (const { id, type, name } of allLayers(level))
      if (!layers.some((kept) => kept.id === id)) this.lose(type, name)
    this.lose(
      'properties',
      ...level.properties.map(({ name }) => name).filter((name) => !properties.includes(name)),
    )
  }

  get list(): Message[] {
    const lost = [...this.lost].map(([thing, all]) => {
      const more = all.size > MOST_NAMES ? ` +${all.size - MOST_NAMES}` : ''
      const names =
        [...all]
          .slice(0, MOST_NAMES)
          .map((name) => `"${name}"`)
          .join(', ') + more
      const { en, zh } = things[thing]
      return {
        code: 'not-carried',
        text: { en: `Not carried over: ${en} ${names}.`, zh: `未能保留：${zh} ${names}。` },
      }
    })
    return [...this.said.values(), ...lost]
  }
}
