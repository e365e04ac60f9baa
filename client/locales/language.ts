import type { ReactiveController, ReactiveControllerHost } from 'lit'
import { fill, type Language, type Params, type Text } from '../../shared/messages/message.ts'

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

export const local = (text: Text): string => text[current]

/** Turns an area's table of English and Chinese into its `t`. A phrase with no translation fails to compile. */
export const phrases =
  <English extends string>(chinese: Record<English, string>) =>
  (english: English, params?: Params): string =>
    fill(current === 'zh' ? chinese[english] : english, params)

/** Renders an element again when the language changes. */
export const followLanguage = (host: ReactiveControllerHost): ReactiveController => ({
  hostConnected: () => hosts.add(host),
  hostDisconnected: () => hosts.delete(host),
})
