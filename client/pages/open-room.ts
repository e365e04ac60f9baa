import { html, render } from 'lit'
import { Connection } from '../../shared/connection/connection.ts'
import { roomLink } from '../../shared/connection/link.ts'
import type { Features } from '../../shared/kits/features.ts'
import { bindKeys } from '../commands/commands.ts'
import { Editor } from '../editor/editor.ts'
import { LocalCopy } from '../editor/local-copy.ts'
import { addressToOpen, followKeys } from '../editor/room-keys.ts'
import { UnsentWork } from '../editor/unsent-work.ts'
import { t, tell } from '../locales/language.ts'
import { shelve } from '../shelf.ts'
import { takeTool, tools } from '../tools/tools.ts'
import { textOfFailure } from '../ui/toast.ts'
import { when } from '../ui/view.ts'
import { RoomPage } from './room-page.ts'

const loadPanels = ({ layers, objects, properties }: Features) =>
  Promise.all([
    layers && import('../panels/layers-panel.ts'),
    objects && import('../panels/objects-panel.ts'),
    properties && import('../panels/properties-panel.ts'),
  ])

function showNotice(text: string, final: boolean, progress?: number): HTMLElement {
  const notice =
    document.querySelector<HTMLElement>('.gate') ??
    document.body.appendChild(Object.assign(document.createElement('main'), { className: 'gate' }))
  render(
    html`<h1>Tileroom</h1>
      <p role="status">${text}</p>
      ${when(progress !== undefined, () => html`<progress aria-label=${text} .value=${progress}></progress>`)}
      ${when(final, () => html`<a class="button primary" href="/">${t('Maps')}</a>`)}`,
    notice,
  )
  return notice
}

/** Resolves once there is a map to show, or a refusal. Until then it shows how much of a large map has come. */
function firstAnswer(connection: Connection, hasCopy: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    const stop = connection.onChange(() => {
      const { refusal, state, progress } = connection
      if (!refusal && !(hasCopy() && state !== 'connecting'))
        return void showNotice(t('Opening the map…'), false, progress)
      stop()
      resolve()
    })
  })
}

/** Keeps the shelf's entry current, and warns before a tab with unsent work closes. */
function keepTrack({ connection, unsent, document, changed }: Editor): void {
  const { id } = connection.address
  let noted = ''
  const note = () => {
    const { role } = connection
    if (!role || noted === role + document.level.name) return
    noted = role + document.level.name
    shelve(id, { name: document.level.name })
  }
  note()
  changed.on(note)
  addEventListener('beforeunload', (event) => {
    // After a refusal the banner has said so, and its ways out all leave the page.
    if (unsent.any && !(connection.refusal && unsent.stored)) event.preventDefault()
  })
  // A socket takes half a minute to notice that the network has gone. Trying a new one tells at once.
  const tryAgain = () => {
    if (connection.refusal) return
    connection.disconnect()
    connection.connect()
  }
  addEventListener('offline', tryAgain)
  addEventListener('online', tryAgain)
}

export async function openRoomPage(): Promise<void> {
  const notice = showNotice(t('Opening the map…'), false)
  try {
    const address = addressToOpen()
    const localCopy = await new LocalCopy(address.id).open()
    const connection = new Connection(roomLink(address), { doc: localCopy.doc })
    followKeys(connection)
    const unsent = new UnsentWork(connection, localCopy)
    const hasCopy = () => localCopy.hasMap && !connection.document.newerFormat
    await firstAnswer(connection, hasCopy)
    if (!hasCopy()) return void showNotice(tell(connection.refusal!), true)

    const editor = new Editor(connection, unsent)
    await loadPanels(editor.kit.features)
    const [x = NaN, y = NaN, zoom = NaN] = /&at=(.*)/.exec(location.hash)?.[1]?.split(',').map(Number) ?? []
    if (Number.isFinite(x + y) && zoom > 0) editor.camera.look({ x, y }, zoom)
    const terrain = tools.find((tool) => tool.id === 'terrain' && tool.suits(editor))
    if (terrain) takeTool(editor, terrain)
    keepTrack(editor)
    bindKeys(editor)
    addEventListener('hashchange', () => location.reload())
    notice.replaceWith(Object.assign(new RoomPage(), { editor }))
    // These are needed when the server is gone, and so cannot wait to be asked for.
    setTimeout(
      () =>
        void Promise.allSettled([
          import('../dialogs/own-copy.ts'),
          import('../dialogs/export.ts'),
          import('../panels/history-panel.ts'),
        ]),
      1500,
    )
  } catch (error) {
    showNotice(textOfFailure(error), true)
  }
}
