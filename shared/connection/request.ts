import * as z from 'zod/mini'
import { UserError, type Message } from '../messages/message.ts'
import { refuse } from './messages.ts'

const refusalSchema = z.object({
  error: z.looseObject({ code: z.string(), text: z.object({ en: z.string(), zh: z.string() }) }),
})

/** A refusal from the server. `body` may hold more, such as the level's `problems`. */
export class RequestError extends UserError {
  constructor(
    detail: Message,
    readonly status: number,
    readonly body: unknown,
  ) {
    super(detail)
  }
}

/** `fetch` with a key. Whatever goes wrong, short of an abort, is thrown as a `UserError`. */
export async function request(
  url: string,
  key: string | undefined,
  init: RequestInit = {},
): Promise<Response> {
  const headers = new Headers(init.headers)
  if (key) headers.set('Authorization', `Bearer ${key}`)
  const response = await fetch(url, { ...init, headers }).catch((error: unknown) => {
    throw init.signal?.aborted ? error : refuse('unreachable', { origin: new URL(url).origin })
  })
  if (response.status < 400) return response
  const { status } = response
  const body: unknown = await response.json().catch(() => undefined)
  const detail = refusalSchema.safeParse(body).data?.error ?? refuse('http-status', { status }).detail
  throw new RequestError(detail, status, body)
}
