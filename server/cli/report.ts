import type { Problem } from '../../shared/level/problem.ts'
import { describe, type Message } from '../../shared/messages/message.ts'

const MOST_CELLS = 5

/** Names in a map come from other people, and must not steer the terminal. */
const plain = (text: string) => text.replace(/\p{Cc}/gu, ' ')

export const print = (text: string): void => console.log(plain(text))

export function warn(message: Message): void {
  const hint = message.ask ? ` Add --option ${message.ask.option}=…` : ''
  console.error(plain(describe(message) + hint))
}

export function printProblems(problems: readonly Problem[], file: string, write = print): void {
  for (const { severity, cells, ...message } of problems) {
    const where = cells
      .slice(0, MOST_CELLS)
      .map(({ x, y }) => `row ${y}, column ${x}`)
      .join('; ')
    write(
      plain(
        `${file}: ${severity}: ${describe(message)}${where && ` (${where}${cells.length > MOST_CELLS ? '; …' : ''})`}`,
      ),
    )
  }
}
