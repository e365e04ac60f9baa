import type { ReactiveController, ReactiveControllerHost } from 'lit'
import {
  describe,
  fill,
  type Language,
  type Message,
  type Params,
  type Text,
} from '../../shared/messages/message.ts'
import chinese from './chinese.json'

const STORED = 'tileroom.language'
const hosts = new Set<ReactiveControllerHost>()
let current: Language = (localStorage.getItem(STORED) ?? navigator.language).startsWith('zh') ? 'zh' : 'en'

const markDocument = () => (document.documentElement.lang = current === 'zh' ? 'zh-CN' : 'en')
markDocument()

export const language = (): Language => current

export function setLanguage(next: Language): void {
  current = next
  localStorage.setItem(STORED, next)
  markDocument()
  for (const host of hosts) host.requestUpdate()
}

export const localized = (text: Text): string => text[current]

/** The English of something that the page says. One with no translation fails to compile. */
export type Phrase = keyof typeof chinese

export const t = (english: Phrase, params?: Params): string =>
  fill(current === 'zh' ? chinese[english] : english, params)

export const messageText = (message: Message): string => describe(message, current)

/** Renders an element again when the language changes. */
export const followLanguage = (host: ReactiveControllerHost): ReactiveController => ({
  hostConnected: () => hosts.add(host),
  hostDisconnected: () => hosts.delete(host),
})
