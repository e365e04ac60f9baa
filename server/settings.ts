import type { BlockList } from 'node:net'

export interface Settings {
  port: number
  host: string
  data: string
  levels: string
  database?: string
  /** The origin that people reach the server at, when that is through a proxy. */
  publicUrl?: string
  /** The proxies whose `X-Forwarded-For` is believed. */
  trustProxy?: BlockList
  createToken?: string
  logLevel: string
  /** How long a room that nobody is in stays in memory. */
  idleSeconds: number
}
