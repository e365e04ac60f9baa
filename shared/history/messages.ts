import { messages } from '../messages/message.ts'

export const { say, refuse } = messages({
  'restore-locked': {
    en: 'The layer "{name}" is locked, so it stays as it is.',
    zh: '图层“{name}”已锁定，因此保持不变。',
  },
  'restore-outside': {
    en: 'Cells that lie outside the map as it is now were left out: {count}. Resize the map to restore them.',
    zh: '有 {count} 个格子在当前地图之外，未被恢复。请先调整地图大小。',
  },
  'restore-newer-cells': {
    en: 'Painted cells that lie outside the map as it was then stay as they are: {count}.',
    zh: '有 {count} 个已绘制的格子在当时的地图之外，保持不变。',
  },
  'restore-picture-layer': {
    en: 'The deleted picture layer "{name}" is not part of any area. Restore it as a layer.',
    zh: '已删除的图片图层“{name}”不属于任何区域，请按图层恢复。',
  },
  'restore-target-deleted': {
    en: '"{name}" points at "{target}", which is deleted and lies outside what was restored.',
    zh: '“{name}”指向的“{target}”已被删除，且不在恢复范围内。',
  },
  'restore-target-kept': {
    en: '"{name}" is newer than this version, and stays because something else points at it.',
    zh: '“{name}”比此版本新，但因仍被引用而保留。',
  },
  'restore-tiles-changed': {
    en: 'The picture of the tileset "{name}" has changed, and lacks some of the restored tiles: {count}.',
    zh: '图块集“{name}”的图片已更改，缺少 {count} 个被恢复的图块。',
  },
  'bad-version': {
    en: 'This is not a version of a map that this server can read.',
    zh: '这不是此服务器能读取的地图版本。',
  },
})
