import { messages, type Place, type Text } from '../messages/message.ts'

const MB = 1024 * 1024

const table = {
  side: [8192, { en: 'cells along one side of a map', zh: '地图单边格数' }],
  coordinate: [1_048_576, { en: 'cells from the origin', zh: '距原点的格数' }],
  cells: [2 ** 27, { en: 'stored cells in all layers', zh: '所有图层的格子总数' }],
  denseCells: [
    2 ** 27,
    {
      en: 'cells to write in this format (width × height × layers)',
      zh: '此格式需写出的格子总数（宽 × 高 × 图层数）',
    },
  ],
  layers: [1024, { en: 'layers', zh: '图层数' }],
  nesting: [32, { en: 'levels of nesting', zh: '嵌套层数' }],
  objects: [200_000, { en: 'objects', zh: '对象数' }],
  tilesets: [1024, { en: 'tilesets', zh: '图块集数' }],
  tiles: [2 ** 18 - 1, { en: 'tiles in one tileset', zh: '单个图块集的图块数' }],
  pictureSide: [16_384, { en: 'pixels along one side of a picture', zh: '图片单边像素数' }],
  roomPictureBytes: [512 * MB, { en: 'bytes of pictures in one room', zh: '单个房间的图片字节数' }],
  roomVersionBytes: [2048 * MB, { en: 'bytes of versions in one room', zh: '单个房间历史版本的字节数' }],
  roomAutomaticVersionBytes: [
    4096 * MB,
    {
      en: 'bytes of versions in one room, with the automatic ones',
      zh: '单个房间历史版本（含自动版本）的字节数',
    },
  ],
  importBytes: [512 * MB, { en: 'bytes in one import, once unpacked', zh: '单次导入解压后的字节数' }],
  exportBytes: [512 * MB, { en: 'bytes in one download', zh: '单次下载的字节数' }],
  zipFiles: [65_535, { en: 'files in one zip archive', zh: '单个 zip 压缩包的文件数' }],
  sheetCells: [80_000_000, { en: 'cells in one CSV file', zh: '单个 CSV 文件的单元格数' }],
  workbookCells: [20_000_000, { en: 'cells in one Excel workbook', zh: '单个 Excel 工作簿的单元格数' }],
  sheetRows: [5_000_000, { en: 'rows in one sheet', zh: '单个表格的行数' }],
  sheetColumns: [16_384, { en: 'columns in one sheet', zh: '单个表格的列数' }],
  jsonParts: [8_000_000, { en: 'lists and objects in one JSON file', zh: '单个 JSON 文件的列表和对象数' }],
  jsonEntries: [2 ** 26, { en: 'entries in one JSON list', zh: '单个 JSON 列表的条目数' }],
  xmlElements: [2_500_000, { en: 'elements in one XML file', zh: '单个 XML 文件的元素数' }],
  drawnPixels: [
    400_000_000,
    { en: 'pixels in the pictures of one drawing', zh: '单次绘制所用图片的像素总数' },
  ],
  jobBytes: [2048 * MB, { en: 'bytes of memory for one job', zh: '单个任务的内存字节数' }],
  jobMilliseconds: [180_000, { en: 'milliseconds for one job', zh: '单个任务的运行毫秒数' }],
  transferBytes: [1024 * MB, { en: 'bytes of uploads and downloads at once', zh: '同时上传和下载的字节数' }],
  waitingRequests: [1000, { en: 'waiting requests with one link', zh: '单个链接的等待请求数' }],
  connections: [500, { en: 'connections to one room', zh: '单个房间的连接数' }],
  messageBytes: [128 * MB, { en: 'bytes in one message', zh: '单条消息的字节数' }],
  viewerMessageBytes: [4 * MB, { en: "bytes in one viewer's message", zh: '查看者单条消息的字节数' }],
  updateItems: [2_000_000, { en: 'changes in one update', zh: '单次更新的修改数' }],
  rivalItems: [500, { en: 'simultaneous changes to one place', zh: '同一位置的同时修改数' }],
  updateStepMilliseconds: [3000, { en: 'milliseconds for one step of an update', zh: '更新的单步毫秒数' }],
  roomItems: [4_000_000, { en: 'changes that one room remembers', zh: '单个房间记录的修改数' }],
  roomBytes: [
    512 * MB,
    { en: 'bytes in one room, without its pictures', zh: '单个房间（不含图片）的字节数' },
  ],
  roomClients: [100_000, { en: 'editing sessions in one room', zh: '单个房间的编辑会话数' }],
  roomRoots: [
    4096,
    { en: 'scripts and other shared types in one room', zh: '单个房间的脚本及其他共享类型数' },
  ],
  requestBytes: [MB, { en: 'bytes in one JSON request', zh: '单个 JSON 请求的字节数' }],
  messagesPerSecond: [2000, { en: 'messages a second on one connection', zh: '单个连接每秒消息数' }],
  presenceBytes: [64 * 1024, { en: "bytes in one person's presence", zh: '单人在线状态的字节数' }],
  roomsPerMinute: [600, { en: 'new rooms a minute from one address', zh: '单个地址每分钟新建房间数' }],
  newRoomBytes: [
    4096 * MB,
    { en: 'bytes of new rooms an hour from one address', zh: '单个地址每小时新建房间的字节数' },
  ],
  scriptMilliseconds: [10_000, { en: 'milliseconds for a script', zh: '脚本运行毫秒数' }],
  ruleMilliseconds: [1000, { en: 'milliseconds for a rule script', zh: '规则脚本运行毫秒数' }],
  allRulesMilliseconds: [
    5000,
    { en: "milliseconds for all of a map's rules", zh: '一张地图全部规则的运行毫秒数' },
  ],
  scriptBytes: [256 * MB, { en: 'bytes of memory for a script', zh: '脚本内存字节数' }],
} as const satisfies Record<string, readonly [number, Text]>

export type Limit = keyof typeof table

export const limits = Object.fromEntries(
  Object.entries(table).map(([name, [most]]) => [name, most]),
) as Readonly<Record<Limit, number>>

/** The refusal for an amount past a limit, or for `Infinity` when counting stopped there. Its code is always `limit`. */
export function pastLimit(limit: Limit, amount: number, place?: Place) {
  const [most, what] = table[limit]
  const known = Number.isFinite(amount)
  const { refuse } = messages({
    limit: {
      en: `The limit is {most} ${what.en}, and this needs ${known ? '{amount}' : 'more'}.`,
      zh: `${what.zh}的上限是 {most}，而这里需要${known ? ' {amount}' : '更多'}。`,
    },
  })
  return refuse('limit', { most: most.toLocaleString('en'), amount: amount.toLocaleString('en') }, place)
}

/** Call it before allocating. */
export function enforce(limit: Limit, amount: number, place?: Place): void {
  if (!(amount <= limits[limit])) throw pastLimit(limit, amount, place)
}
