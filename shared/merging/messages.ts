import { messages } from '../messages/message.ts'

export const { say, refuse } = messages({
  'cell-conflict': {
    en: 'Both sides changed cells of layer "{name}": {count}, the first at ({x}, {y}).',
    zh: '双方都修改了图层“{name}”的格子：共 {count} 个，第一个在 ({x}, {y})。',
  },
  'cell-gone': {
    en: 'One side painted on layer "{name}" with tiles, or in places, that the other removed: {count}, the first at ({x}, {y}).',
    zh: '一方在图层“{name}”上用到了另一方已删除的图块或区域：共 {count} 格，第一个在 ({x}, {y})。',
  },
  'field-conflict': { en: 'Both sides changed {field} of "{name}".', zh: '双方都修改了“{name}”的 {field}。' },
  'delete-conflict': {
    en: 'One side deleted "{name}", and the other changed it.',
    zh: '一方删除了“{name}”，而另一方修改了它。',
  },
  'move-conflict': {
    en: 'Both sides moved "{name}", or what it was moved into.',
    zh: '双方都移动了“{name}”或它要移入的图层。',
  },
  'order-conflict': {
    en: 'Both sides changed the order of what is in "{name}".',
    zh: '双方都调整了“{name}”中内容的顺序。',
  },
  'tiles-conflict': {
    en: 'One side deleted tiles of "{name}", and the other uses them.',
    zh: '一方删除了“{name}”的图块，而另一方正在使用它们。',
  },
  'size-conflict': {
    en: 'One side made the map smaller, and the other painted on what that cuts off.',
    zh: '一方缩小了地图，而另一方在被裁掉的区域里画了内容。',
  },
  'cell-doubt': {
    en: 'Cells of layer "{name}" differ: {count}, the first at ({x}, {y}).',
    zh: '图层“{name}”的格子不同：共 {count} 个，第一个在 ({x}, {y})。',
  },
  'field-doubt': { en: '"{name}" differs in {field}.', zh: '“{name}”的 {field} 不同。' },
  'place-doubt': { en: '"{name}" is in another place.', zh: '“{name}”的位置不同。' },
  'order-doubt': { en: 'What is in "{name}" is in another order.', zh: '“{name}”中内容的顺序不同。' },
  'added-doubt': { en: 'Only the file has "{name}".', zh: '只有文件里有“{name}”。' },
  'removed-doubt': { en: 'Only the room has "{name}".', zh: '只有房间里有“{name}”。' },
  'several-bases': {
    en: 'The file may have come from any of {count} versions of the map, so it is not known which side made these differences.',
    zh: '这个文件可能来自地图的 {count} 个版本中的任何一个，因此无法确定下列差异是哪一方造成的。',
  },
  'no-base': {
    en: 'It is not known which version of the map the file came from, nor which side made these differences.',
    zh: '无法得知这个文件来自地图的哪个版本，也无法确定下列差异是哪一方造成的。',
  },
  'other-map': {
    en: 'The file looks like another map than this one.',
    zh: '这个文件看起来是另一张地图。',
  },
  'unknown-base': { en: 'The map has no version {id}.', zh: '这张地图没有版本 {id}。' },
  untraceable: {
    en: 'A file in the format {format} does not say where "{name}" belongs in this map, so it cannot be merged. Import it as a new map.',
    zh: '{format} 格式的文件无法说明“{name}”对应这张地图的哪一部分，因此不能合并。请把它导入为新地图。',
  },
  'which-layer': {
    en: 'The sheet does not say which layer it holds. The layers are: {names}.',
    zh: '无法从表格判断它对应哪个图层。现有图层：{names}。',
  },
  'old-push': {
    en: 'This server merges files in a newer way, and nothing was changed. Upgrade Tileroom, or reload the page.',
    zh: '这台服务器使用更新的文件合并方式，未做任何修改。请升级 Tileroom 或刷新页面。',
  },
})
