import { rename } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { messages } from '../../shared/messages/message.ts'

const { refuse } = messages({
  'file-in-use': {
    en: 'Cannot replace {path}: another program has it open, or it is protected ({code}).',
    zh: '无法替换 {path}：它正被其他程序打开，或受到保护（{code}）。',
  },
})

/** What Windows answers while a game, an editor or a virus scanner has the file open. */
const IN_USE = ['EPERM', 'EACCES', 'EBUSY']
const LONGEST_PAUSE_MILLISECONDS = 640

/** Renames a file over another, and waits for about a second if that one is in use. */
export async function replaceFile(from: string, to: string): Promise<void> {
  for (let pause = 10; ; pause *= 2) {
    try {
      return await rename(from, to)
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException
      if (!IN_USE.includes(code)) throw error
      if (pause > LONGEST_PAUSE_MILLISECONDS) throw refuse('file-in-use', { path: to, code })
      await sleep(pause)
    }
  }
}
