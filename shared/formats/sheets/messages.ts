import { messages } from '../../messages/message.ts'

export const { say, refuse } = messages({
  'not-a-number': { en: '"{found}" is not a whole number.', zh: '“{found}”不是整数。' },
  'number-range': {
    en: '{name} is {found}, and must be from {min} to {max}.',
    zh: '{name} 是 {found}，必须在 {min} 到 {max} 之间。',
  },
  'no-numbers': {
    en: 'There is neither a grid of numbers nor a strategy header row here.',
    zh: '这里既没有数字网格，也没有战略地图的表头。',
  },
  'need-width': {
    en: 'The sheet has no x and y columns and no mapWidth. How many cells wide is the map?',
    zh: '表格没有 x、y 列，也没有 mapWidth。地图有多少格宽？',
  },
  'cell-count': {
    en: 'There are {found} rows of cells, and a map of {width}×{height} needs {expected}.',
    zh: '共有 {found} 行格子，而 {width}×{height} 的地图需要 {expected} 行。',
  },
  'cell-twice': { en: 'The cell at x {x}, y {y} is listed twice.', zh: 'x {x}、y {y} 处的格子出现了两次。' },
  'column-twice': { en: 'There are two columns named {name}.', zh: '有两列都叫 {name}。' },
  'columns-missing': {
    en: 'These columns are missing, and hold 0: {names}.',
    zh: '缺少这些列，已按 0 处理：{names}。',
  },
  'no-layer': {
    en: 'There is no tile or value layer "{name}". The layers are {known}.',
    zh: '没有名为“{name}”的图块层或数值层。现有图层：{known}。',
  },
  'bad-csv': { en: 'This is not valid CSV: {cause}.', zh: '这不是有效的 CSV：{cause}。' },
  'bad-xlsx': {
    en: 'This is not a readable Excel workbook: {cause}',
    zh: '无法读取这个 Excel 工作簿：{cause}',
  },
  'sheet-size': {
    en: 'An Excel sheet holds {most} rows, and this needs {amount}. Export CSV.',
    zh: 'Excel 工作表最多 {most} 行，而这里需要 {amount} 行。请导出 CSV。',
  },
})
