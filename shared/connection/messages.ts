import { messages } from '../messages/message.ts'

export const { say, refuse } = messages({
  'bad-link': {
    en: 'That is not a room link. One looks like http://host/r/ID#KEY; in a shell, put it in quotes.',
    zh: '这不是房间链接。正确的形式是 http://host/r/ID#KEY；在命令行里请加上引号。',
  },
  unreachable: { en: 'The server at {origin} cannot be reached.', zh: '无法连接到服务器 {origin}。' },
  'http-status': { en: 'The server answered {status}.', zh: '服务器返回了 {status}。' },
  left: { en: 'You have left the room.', zh: '你已离开房间。' },
  'view-only': { en: 'This link can view the map but not change it.', zh: '此链接只能查看地图，不能修改。' },
  malformed: {
    en: 'The server refused an edit that it could not read. Export your copy to keep it.',
    zh: '服务器拒绝了一项无法读取的修改。请导出你的副本以免丢失。',
  },
  badKey: {
    en: 'This link does not open the room. It may have been replaced: ask for a new one.',
    zh: '此链接无法打开房间，可能已被更换。请索取新链接。',
  },
  revoked: { en: 'This link was replaced. Ask for a new one.', zh: '此链接已被更换，请索取新链接。' },
  noRoom: { en: 'There is no such room on this server.', zh: '此服务器上没有这个房间。' },
  newerFormat: {
    en: 'A newer Tileroom saved this room. Upgrade to open it.',
    zh: '这个房间由更新版本的 Tileroom 保存，请升级后再打开。',
  },
  deleted: { en: 'This room was deleted.', zh: '这个房间已被删除。' },
  tooLarge: {
    en: 'Your edits are past a limit of the server. Export your copy to keep it.',
    zh: '你的修改超出了服务器的上限。请导出你的副本以免丢失。',
  },
  upgrade: {
    en: 'The server was upgraded. Reload to go on; your edits are kept.',
    zh: '服务器已升级。请重新加载以继续，你的修改不会丢失。',
  },
  full: { en: 'This room has as many people as it can hold.', zh: '这个房间的人数已满。' },
})
