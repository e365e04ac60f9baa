import { messages } from '../../messages/message.ts'

export const { say, refuse } = messages({
  'wrong-root': {
    en: 'Expected a Tiled {expected}, and found {found}.',
    zh: '应为 Tiled 的 {expected}，实际是 {found}。',
  },
  orientation: {
    en: 'The orientation "{name}" is not supported. Tileroom opens orthogonal, isometric, staggered and hexagonal maps.',
    zh: '不支持“{name}”方向的地图。Tileroom 支持正交、等距、交错和六边形地图。',
  },
  'cell-count': {
    en: 'Layer "{layer}" needs {expected} cells, and has {found}.',
    zh: '图层“{layer}”需要 {expected} 个格子，实际有 {found} 个。',
  },
  'bad-cell': {
    en: 'Cell {index} of layer "{layer}" is not a tile number.',
    zh: '图层“{layer}”的第 {index} 个格子不是图块编号。',
  },
  'bad-data': {
    en: 'The {compression} data of layer "{layer}" is damaged, or does not hold {expected} cells.',
    zh: '图层“{layer}”的 {compression} 数据已损坏，或者不是 {expected} 个格子。',
  },
  'no-tileset': {
    en: 'Tile {gid} in "{layer}" belongs to no tileset.',
    zh: '“{layer}”中的图块 {gid} 不属于任何图块集。',
  },
  renumbered: {
    en: 'The sheet of "{name}" changed width, so its tiles were renumbered. Other maps that use this tileset are affected.',
    zh: '“{name}”的图片宽度变了，图块已重新编号。使用这个图块集的其他地图会受影响。',
  },
})
