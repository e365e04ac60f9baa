import { messages } from '../messages/message.ts'

export const { say, refuse } = messages({
  'empty-file': { en: 'The file is empty.', zh: '文件是空的。' },
  'not-utf8': {
    en: 'The text is not UTF-8. Save the file as UTF-8.',
    zh: '文本不是 UTF-8 编码，请另存为 UTF-8。',
  },
  'bad-json': { en: 'This is not valid JSON: {cause}', zh: '这不是有效的 JSON：{cause}' },
  'bad-xml': { en: 'This is not valid XML: {cause}', zh: '这不是有效的 XML：{cause}' },
  'bad-zip': { en: 'This is not a readable zip archive: {cause}', zh: '无法读取这个 zip 压缩包：{cause}' },
  'missing-field': { en: 'This is missing.', zh: '缺少这一项。' },
  'bad-field': { en: 'Expected {expected}, and found {found}.', zh: '应为 {expected}，实际是 {found}。' },
  'wrong-kind': { en: '{found} is not a kind of value that goes here.', zh: '这里不能使用 {found} 这种值。' },
  'unknown-format': {
    en: 'There is no format "{format}". The formats are {known}.',
    zh: '没有“{format}”这种格式。可用格式：{known}。',
  },
  'unknown-file': {
    en: 'This is not a kind of map that Tileroom reads. It needs level JSON with a "map" of rows, or a Tiled, LDtk, Excel, CSV or .bin map.',
    zh: 'Tileroom 无法识别这种地图。需要带有 "map" 行数组的关卡 JSON，或 Tiled、LDtk、Excel、CSV、.bin 地图。',
  },
  'unknown-output': {
    en: 'The file name does not say which format to write. Give one of {known}.',
    zh: '无法从文件名判断要写出的格式，请指定：{known}。',
  },
  'cannot-read': {
    en: 'The format {format} can be written but not read.',
    zh: '{format} 格式只能导出，不能导入。',
  },
  'cannot-write': {
    en: 'The format {format} can be read but not written.',
    zh: '{format} 格式只能导入，不能导出。',
  },
  'bad-option': { en: 'The option {option} must be {expected}.', zh: '选项 {option} 必须是 {expected}。' },
  'unknown-option': {
    en: 'There is no option "{option}" here. The options are: {known}.',
    zh: '这里没有“{option}”选项。可用选项：{known}。',
  },
  'no-map': { en: 'None of these files is a map.', zh: '这些文件中没有地图。' },
  'which-map': {
    en: 'There are several maps here. Choose one: {names}.',
    zh: '这里有多张地图，请选择一张：{names}。',
  },
  'missing-files': { en: 'These files were not found: {names}.', zh: '找不到这些文件：{names}。' },
  'not-shown': {
    en: 'The picture {path} cannot be shown. Placeholders stand in, and the reference is kept.',
    zh: '无法显示图片 {path}，已用占位图代替，引用仍然保留。',
  },
  'picture-size': {
    en: 'The picture would be {width}×{height} pixels, which is too large. The largest scale that fits is {scale}.',
    zh: '图片将有 {width}×{height} 像素，太大了。可用的最大缩放是 {scale}。',
  },
  'ragged-row': {
    en: 'This row has {found} cells, and the map is {expected} wide.',
    zh: '这一行有 {found} 格，而地图宽 {expected} 格。',
  },
  'row-count': {
    en: 'There are {found} rows, and the map is {expected} high.',
    zh: '共有 {found} 行，而地图高 {expected} 行。',
  },
  'newer-file': {
    en: 'This is level JSON {version}. Upgrade Tileroom to read it.',
    zh: '这是 {version} 版的关卡 JSON，请升级 Tileroom 后再读取。',
  },
  'unknown-kit': { en: 'There is no board kit "{kit}".', zh: '没有“{kit}”这种棋盘套件。' },
  'repeated-id': { en: 'The id {id} is used twice.', zh: '编号 {id} 重复了。' },
})
