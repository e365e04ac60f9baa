import { html, render } from 'lit'
import { customElement } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import { until } from 'lit/directives/until.js'
import { X } from 'lucide'
import * as Y from 'yjs'
import { Connection } from '../../shared/connection/connection.ts'
import { parseLink, roomLink } from '../../shared/connection/link.ts'
import '../canvas/map-canvas.ts'
import '../canvas/mini-map.ts'
import { bindKeys, commandButton, toolCommands } from '../commands/commands.ts'
import { play } from '../commands/room.ts'
import { EditorView } from '../editor/editor-view.ts'
import { Editor } from '../editor/editor.ts'
import { LocalCopy } from '../editor/local-copy.ts'
import { playMode } from '../kits/kits.ts'
import { t, tell } from '../locales/language.ts'
import '../panels/comments-panel.ts'
import '../panels/palette-panel.ts'
import '../panels/problems-panel.ts'
import { shelve, shelved } from '../shelf.ts'
import { currentTool, takeTool, tools } from '../tools/tools.ts'
import { textOfFailure } from '../ui/toast.ts'
import { button, iconButton, when } from '../ui/view.ts'
import './status-bar.ts'
import './top-bar.ts'

const ownCopy = () => import('../dialogs/own-copy.ts')
const fullPanels = () =>
  Promise.all([
    import('../panels/layers-panel.ts'),
    import('../panels/objects-panel.ts'),
    import('../panels/properties-panel.ts'),
  ])

@customElement('room-page')
export class RoomPage extends EditorView {
  private release: string | undefined

  override render() {
    const { editor } = this
    const { choices, editable, kit } = editor
    const { playing } = choices
    document.title = `${editor.level.name || t('Untitled')} · Tileroom`
    this.className = `${kit.board ? 'board' : ''} ${playing ? 'playing' : ''}`
    const tool = currentTool(editor)
    const options = (look: string) =>
      (editable ? (tool.options ?? []) : []).map((id) => commandButton(editor, id, look))
    return html`<top-bar .editor=${editor}></top-bar>
      <nav aria-label=${t('Tools')} ?hidden=${!editable}>
        ${toolCommands.map((command) => commandButton(editor, command))}
        <hr />
        ${commandButton(editor, 'undo')}${commandButton(editor, 'redo')}
        ${when(
          kit.board,
          () =>
            html`${commandButton(editor, 'clear')}
              <hr />
              ${options('bare')}`,
        )}
      </nav>
      <div class="options" role="toolbar" aria-label=${t(tool.name)} ?hidden=${!editable || !!kit.board}>
        <strong>${t(tool.name)}</strong>${when(!kit.board, () => html`${options('plain')}`)}
      </div>
      <main>
        <map-canvas .editor=${editor}></map-canvas><mini-map .editor=${editor}></mini-map>
        ${guard([playing], () => when(playing, () => html`<div class="stage">${until(playMode(editor))}</div>`))}
        <div class="banners">${this.banners()}</div>
      </main>
      <aside aria-label=${t('Panels')}>${this.panels()}</aside>
      <status-bar .editor=${editor}></status-bar>`
  }

  private panels() {
    const { editor } = this
    const { panel } = editor.choices
    if (panel === 'map') {
      const full = !editor.kit.board
      return html`${when(full, () => html`<layers-panel .editor=${editor}></layers-panel>`)}
        ${when(editor.mayEdit, () => html`<palette-panel .editor=${editor}></palette-panel>`)}
        <problems-panel .editor=${editor}></problems-panel>
        ${when(full, () => html`<objects-panel .editor=${editor}></objects-panel><properties-panel .editor=${editor}></properties-panel>`)}`
    }
    const { title, content } = {
      comments: {
        title: t('Comments'),
        content: () => html`<comments-panel .editor=${editor}></comments-panel>`,
      },
      history: {
        title: t('History'),
        content: () =>
          import('../panels/history-panel.ts').then(
            () => html`<history-panel .editor=${editor}></history-panel>`,
          ),
      },
      scripts: {
        title: t('Scripts'),
        content: () =>
          import('../scripting/scripts-panel.ts').then(
            () => html`<scripts-panel .editor=${editor}></scripts-panel>`,
          ),
      },
    }[panel]
    return html`<div class="drawer">
      <div class="row">
        <h2 class="grow">${title}</h2>
        ${iconButton(t('Close'), X, () => editor.choose({ panel: 'map', version: undefined, thread: undefined, message: '' }))}
      </div>
      ${guard([panel], () => until(content()))}
    </div>`
  }

  private banners() {
    const { editor } = this
    const { connection, choices, people } = editor
    const banner = (text: string, ...actions: unknown[]) =>
      html`<div class="banner" role="status"><span>${text}</span>${actions}</div>`
    const reload = button(t('Reload'), () => location.reload(), { look: 'primary' })
    const { refusal, status } = connection
    this.release ??= status?.release
    if (refusal?.code === 'upgrade' || (status && status.release !== this.release))
      return banner(t('The server was upgraded. Reload to go on; your edits are kept.'), reload)
    if (refusal) {
      return banner(
        tell(refusal),
        button(t('Export my copy'), async () => (await ownCopy()).exportOwnCopy(editor)),
        button(t('Make a new map from it'), async () => (await ownCopy()).roomFromOwnCopy(editor), {
          look: 'primary',
        }),
      )
    }
    if (choices.version)
      return banner(
        t('This is an old version. Cells that differ from now are marked.'),
        button(t('Back to now'), () => editor.choose({ version: undefined, message: '' })),
      )
    const player = !choices.playing && people.others.find((other) => other.play)
    if (player)
      return banner(
        t('{name} is playing.', { name: player.name }),
        button(t('Watch'), () => play(editor, 'watch')),
        button(t('Join'), () => play(editor), { look: 'primary' }),
      )
    const followed = people.others.find(({ client }) => client === choices.following)
    return (
      followed &&
      banner(
        t('Following {name}', { name: followed.name }),
        button(t('Stop'), () => editor.choose({ following: undefined })),
      )
    )
  }
}

function showNotice(text: string, final: boolean): HTMLElement {
  const notice =
    document.querySelector<HTMLElement>('.gate') ??
    document.body.appendChild(Object.assign(document.createElement('main'), { className: 'gate' }))
  render(
    html`<h1>Tileroom</h1>
      <p role="status">${text}</p>
      ${when(final, () => html`<a class="button primary" href="/">${t('Maps')}</a>`)}`,
    notice,
  )
  return notice
}

/** Keeps the shelf's entry current, and warns before a tab that holds the only copy of an edit closes. */
function keepTrack({ connection, localCopy, document, changed }: Editor): void {
  const { id, key } = connection.address
  let noted = ''
  const note = () => {
    const { role } = connection
    if (!role || noted === role + document.level.name) return
    noted = role + document.level.name
    shelve(id, { name: document.level.name, keys: { [role]: key } })
  }
  note()
  changed.on(note)
  addEventListener(
    'beforeunload',
    (event) => connection.unsaved && !localCopy.working && event.preventDefault(),
  )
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
    const address = parseLink(location.href)
    const { owner, edit } = shelved(address.id)?.keys ?? {}
    const [doc, localCopy] = [new Y.Doc(), new LocalCopy()]
    await localCopy.open(address.id, doc)
    const connection = new Connection(
      roomLink({ ...address, key: (edit === address.key && owner) || address.key }),
      { doc },
    )
    const hasCopy = () => doc.getMap('format').size > 0 && !connection.document.newerFormat
    await new Promise<void>((resolve) =>
      connection.onChange(
        () => (connection.refusal ?? (hasCopy() && connection.state !== 'connecting')) && resolve(),
      ),
    )
    if (!hasCopy()) return void showNotice(tell(connection.refusal!), true)

    const editor = new Editor(connection, localCopy)
    if (!editor.kit.board) await fullPanels()
    const [x = NaN, y = NaN, zoom = NaN] = /&at=(.*)/.exec(location.hash)?.[1]?.split(',').map(Number) ?? []
    if (Number.isFinite(x + y) && zoom > 0) editor.camera.look({ x, y }, zoom)
    const terrain = tools.find((tool) => tool.id === 'terrain' && tool.suits(editor))
    if (terrain) takeTool(editor, terrain)
    keepTrack(editor)
    bindKeys(editor)
    addEventListener('hashchange', () => location.reload())
    notice.replaceWith(Object.assign(new RoomPage(), { editor }))
    // These are needed when the server is gone, and so cannot wait to be asked for.
    setTimeout(() => void Promise.allSettled([ownCopy(), import('../dialogs/export.ts')]), 1500)
  } catch (error) {
    showNotice(textOfFailure(error), true)
  }
}
