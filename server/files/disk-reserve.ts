import { statfs } from 'node:fs/promises'
import { messages } from '../../shared/messages/message.ts'

const MB = 1024 * 1024
const RESERVE = { bytes: 256 * MB, shareOfDisk: 0.05 }

const { refuse } = messages({
  busy: {
    en: "The server's disk is nearly full, and its last {megabytes} MB are kept for saving edits. Ask its host to free some space.",
    zh: '服务器磁盘快满了，最后的 {megabytes} MB 留作保存编辑之用。请联系服务器管理员腾出空间。',
  },
})

/** Refuses a write that would take the space which every room's edits need. A disk that tells no size is let be. */
export async function enforceDiskReserve(folder: string, bytes: number): Promise<void> {
  const disk = await statfs(folder).catch(() => undefined)
  if (!disk?.blocks) return
  const reserve = Math.min(RESERVE.bytes, RESERVE.shareOfDisk * disk.blocks * disk.bsize)
  if (disk.bavail * disk.bsize - bytes < reserve) throw refuse('busy', { megabytes: Math.ceil(reserve / MB) })
}
