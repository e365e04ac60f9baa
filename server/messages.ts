import { messages } from '../shared/messages/message.ts'

export const { say, refuse } = messages({
  'no-room': { en: 'There is no such room on this server.', zh: '此服务器上没有这个房间。' },
  'not-found': { en: 'There is nothing at this address.', zh: '这个地址没有内容。' },
  'bad-key': { en: 'This needs a key that opens the room.', zh: '需要能打开这个房间的密钥。' },
  'need-edit': { en: 'This link can view the map but not change it.', zh: '此链接只能查看地图，不能修改。' },
  'need-owner': { en: "Only the room's owner can do that.", zh: '只有房间的所有者才能这样做。' },
  'need-host': { en: 'This needs the host link.', zh: '需要主机链接。' },
  'need-token': {
    en: 'This server needs its token for creating maps.',
    zh: '在此服务器上新建地图需要口令。',
  },
  'other-site': {
    en: 'A page at {origin} may not create maps here. If that is this server, start it with --public-url {origin}.',
    zh: '{origin} 上的页面不能在这里新建地图。如果那就是本服务器，请用 --public-url {origin} 启动。',
  },
  'unknown-template': {
    en: 'There is no template "{id}". The templates are {known}.',
    zh: '没有“{id}”这个模板。可用模板：{known}。',
  },
  'fixed-size': { en: 'The template {id} has a size of its own.', zh: '模板 {id} 的尺寸不能更改。' },
  'invalid-level': { en: 'The map is invalid.', zh: '地图无效。' },
  'many-notes': {
    en: 'Much was not carried over. Run tileroom pull or convert for the list.',
    zh: '有许多内容未能保留。运行 tileroom pull 或 convert 可查看清单。',
  },
  'never-valid': { en: 'This map has not been valid yet.', zh: '这张地图还从未有效过。' },
  'bad-picture': {
    en: 'That is not a PNG, JPEG, GIF, WebP or BMP picture.',
    zh: '这不是 PNG、JPEG、GIF、WebP 或 BMP 图片。',
  },
  'bad-upload': { en: 'The upload is not a whole multipart form.', zh: '上传的内容不完整。' },
  'no-memory': {
    en: 'The server has no memory for this room just now, since other large rooms are open. Try again.',
    zh: '其他大型房间正在使用，服务器暂时没有内存打开此房间，请重试。',
  },
  busy: { en: 'The store cannot be reached just now. Try again.', zh: '暂时无法访问存储，请重试。' },
  'store-refused': {
    en: 'The store cannot be reached, or its disk is full. Try again, or ask the host to read the log.',
    zh: '无法访问存储，或其磁盘已满。请重试，或请主机管理员查看日志。',
  },
  'server-fault': { en: 'The server failed. Its log says why.', zh: '服务器出错了，原因见服务器日志。' },
  'file-error': { en: 'The level file cannot be written: {cause}', zh: '无法写入关卡文件：{cause}' },
  'file-left-alone': {
    en: 'Someone changed {changed}, so it is left alone and the map goes to {name}. To go back, move or remove {changed}.',
    zh: '有人修改了 {changed}，因此不再覆盖它，地图改为写入 {name}。移走或删除 {changed} 即可恢复。',
  },
  'store-damaged': {
    en: 'The store {file} is damaged ({cause}). Restore a backup, or move its folder away to start with no rooms.',
    zh: '存储 {file} 已损坏（{cause}）。请恢复备份，或移走其所在文件夹以从空白开始。',
  },
  'use-pg-dump': {
    en: 'The store is in PostgreSQL, as --database or TILEROOM_DATABASE says. Back it up with pg_dump.',
    zh: '根据 --database 或 TILEROOM_DATABASE，存储在 PostgreSQL 中。请用 pg_dump 备份。',
  },
  'bad-sslmode': {
    en: 'There is no sslmode "{mode}". Use disable, allow, prefer, require, verify-ca or verify-full.',
    zh: '没有“{mode}”这种 sslmode。请使用 disable、allow、prefer、require、verify-ca 或 verify-full。',
  },
  'newer-store': {
    en: 'A newer Tileroom wrote this store (format {found}). Upgrade to open it.',
    zh: '这个存储由更新版本的 Tileroom 写入（格式 {found}），请升级。',
  },
  'store-in-use': {
    en: 'Another Tileroom server is using the data folder {folder}.',
    zh: '另一个 Tileroom 服务器正在使用数据文件夹 {folder}。',
  },
  'no-store': {
    en: 'There is no store in {folder}. Give the data folder with --data.',
    zh: '{folder} 中没有存储。请用 --data 指定数据文件夹。',
  },
  'store-failed': { en: 'The store cannot be opened: {cause}', zh: '无法打开存储：{cause}' },
  'migration-failed': {
    en: 'The store cannot be brought to format {format}, and stays as it was: {cause}',
    zh: '无法把存储升级到格式 {format}，存储保持原样：{cause}',
  },
  'not-empty': {
    en: '{place} already holds a store. Nothing was changed.',
    zh: '{place} 中已有存储，未做任何更改。',
  },
  'port-taken': {
    en: 'Port {port} is taken. Choose another with --port.',
    zh: '端口 {port} 已被占用，请用 --port 另选一个。',
  },
  'cannot-listen': { en: 'Cannot listen on {host}:{port}: {cause}', zh: '无法监听 {host}:{port}：{cause}' },
  'cannot-write': { en: 'Cannot write to {path}: {cause}', zh: '无法写入 {path}：{cause}' },
  'cannot-read': { en: 'Cannot read {path}: {cause}', zh: '无法读取 {path}：{cause}' },
  'outside-root': {
    en: '{path} is outside {root}. Nothing was written.',
    zh: '{path} 在 {root} 之外，未写入任何文件。',
  },
})

/** A system error's cause without its code and path: "permission denied". */
export const causeOf = (error: unknown): string => {
  const { message, code = '' } = error as NodeJS.ErrnoException
  return /^(?:\w+ )?E[A-Z]+: (.+?)(?:,|$)/.exec(message)?.[1] ?? (message || code)
}
