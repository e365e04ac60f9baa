import { messages } from '../../shared/messages/message.ts'

export const { say, refuse } = messages({
  'file-changed': {
    en: '{path} may have changes that the room does not have, so it was left alone. Merge them with: tileroom push {map} LINK (or pull with --force to drop them).',
    zh: '{path} 中可能有房间里没有的修改，因此未被覆盖。请这样合并：tileroom push {map} LINK（或在 pull 时加上 --force 放弃这些修改）。',
  },
  'not-ours': {
    en: '{path} is not as Tileroom wrote it, so nothing was written. Move it away, or add --force to replace it.',
    zh: '{path} 不是 Tileroom 写出的内容，因此未写入任何文件。请把它移走，或加上 --force 覆盖它。',
  },
  'not-read': {
    en: 'These files are outside {root}, and were not read: {names}. If they are yours, name a folder that holds them with --root.',
    zh: '这些文件在 {root} 之外，未被读取：{names}。如果它们是你的文件，请用 --root 指定包含它们的文件夹。',
  },
  'push-stopped': {
    en: 'Nothing was merged. Push again with --base VERSION if you know where the file came from, with --keep-room to leave these differences as the room has them, or with --base now to replace the map with the file.',
    zh: '未合并任何内容。如果知道文件来自哪个版本，请加上 --base VERSION 再推送；加上 --keep-room 则这些差异保留房间里的内容；加上 --base now 则用文件替换地图。',
  },
})
