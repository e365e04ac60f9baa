import { html, nothing, render } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { Features } from '../../shared/kits/features.ts'
import { messageText, t } from '../locales/language.ts'
import { addressToOpen, followKeys } from '../rooms/room-keys.ts'
import { RoomSession } from '../rooms/room-session.ts'
import type { Camera } from '../state/camera.ts'
import { OpenMap } from '../state/open-map.ts'
import { SharedState } from '../state/shared-state.ts'
import { UserState } from '../state/user-state.ts'
import { chooseDefaults } from '../tools/tools.ts'
import { closeDialogs } from '../ui/dialog.ts'
import { Disposables } from '../ui/disposables.ts'
import { textOfFailure } from '../ui/toast.ts'
import { commitTyping } from '../ui/typing.ts'
import { when } from '../ui/view.ts'
import './room-page.ts'

const PRELOAD_MILLISECONDS = 1500

const loadPanels = ({ layers, objects, properties }: Features) =>
  Promise.all([
    layers && import('../panels/layers-panel.ts'),
    objects && import('../panels/objects-panel.ts'),
    properties && import('../panels/properties-panel.ts'),
  ])

/** These are needed when the server is gone, and so cannot wait to be asked for. */
const preloadOfflineCode = () =>
  void Promise.allSettled([
    import('../dialogs/own-copy.ts'),
    import('../dialogs/export.ts'),
    import('../panels/history-panel.ts'),
  ])

function lookAtLinkedPlace(camera: Camera): void {
  const [x = NaN, y = NaN, zoom = NaN] = /&at=(.*)/.exec(location.hash)?.[1]?.split(',').map(Number) ?? []
  if (Number.isFinite(x + y) && zoom > 0) camera.look({ x, y }, zoom)
}

/** Opens the room in the address bar, and owns all that it takes. Only the person's state outlasts `close`. */
@customElement('room-loader')
export class RoomLoader extends HTMLElement {
  private user: UserState | undefined
  private opened: Disposables | undefined

  /** Closes the room that is open. Resolves once the new one is shown, or why it is not, or it is closed again. */
  async open(): Promise<void> {
    this.close()
    const opened = (this.opened = new Disposables())
    this.showNotice(t('Opening the map…'), false)
    try {
      await this.load(opened)
    } catch (error) {
      if (!opened.signal.aborted) this.showNotice(textOfFailure(error), true)
    }
  }

  close(): void {
    commitTyping()
    closeDialogs()
    render(nothing, this)
    this.opened?.dispose()
  }

  private async load(opened: Disposables): Promise<void> {
    const session = opened.own(await RoomSession.open(addressToOpen()))
    opened.signal.throwIfAborted()
    opened.own(followKeys(session.connection))
    await session.firstAnswer((progress) => {
      if (!opened.signal.aborted) this.showNotice(t('Opening the map…'), false, progress)
    })
    opened.signal.throwIfAborted()
    if (!session.hasMap) return this.showNotice(messageText(session.connection.refusal!), true)

    const shared = opened.own(new SharedState(session.connection))
    const map = opened.own(new OpenMap(session, this.user ?? new UserState(), shared))
    await loadPanels(map.kit.features)
    opened.signal.throwIfAborted()
    this.show(map, opened)
  }

  private show(map: OpenMap, opened: Disposables): void {
    if (!this.user) chooseDefaults(map)
    this.user = map.user
    lookAtLinkedPlace(map.camera)
    render(html`<room-page .map=${map}></room-page>`, this)
    opened.listen('hashchange', () => location.reload())
    const preload = setTimeout(preloadOfflineCode, PRELOAD_MILLISECONDS)
    opened.add(() => clearTimeout(preload))
  }

  private showNotice(text: string, final: boolean, progress?: number): void {
    render(
      html`<main class="gate">
        <h1>Tileroom</h1>
        <p role="status">${text}</p>
        ${when(progress !== undefined, () => html`<progress aria-label=${text} .value=${progress}></progress>`)}
        ${when(final, () => html`<a class="button primary" href="/">${t('Maps')}</a>`)}
      </main>`,
      this,
    )
  }
}
