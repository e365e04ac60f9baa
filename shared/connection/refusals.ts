import { pastLimit } from '../level/limits.ts'
import type { Message } from '../messages/message.ts'
import { say } from './messages.ts'
import { CLOSE } from './protocol.ts'

const FINAL = [
  'malformed',
  'badKey',
  'revoked',
  'noRoom',
  'newerFormat',
  'deleted',
  'tooLarge',
  'upgrade',
  'full',
] as const

function tooLarge(limit: Message): Message {
  const { code, text } = say('tooLarge')
  return { code, text: { en: `${text.en} ${limit.text.en}`, zh: text.zh + limit.text.zh } }
}

/** Why a socket was closed for good, or undefined if it is worth trying again. `limit` is what the server named. */
export function refusalFor(code: number, limit?: Message): Message | undefined {
  if (code === CLOSE.frameTooLarge) return tooLarge(pastLimit('messageBytes', Infinity).detail)
  if (code === CLOSE.tooLarge && limit) return tooLarge(limit)
  const name = FINAL.find((name) => CLOSE[name] === code)
  return name && say(name)
}
