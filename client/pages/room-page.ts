import { html } from 'lit'
import { customElement } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import { until } from 'lit/directives/until.js'
import { X } from 'lucide'
import '../canvas/map-canvas.ts'
import '../canvas/mini-map.ts'
import { commandButton, toolCommands } from '../commands/commands.ts'
import { play } from '../commands/room.ts'
import { EditorView } from '../editor/editor-view.ts'
import { playMode } from '../kits/kits.ts'
import { t, tell } from '../locales/language.ts'
import '../panels/comments-panel.ts'
import '../panels/palette-panel.ts'
import '../panels/problems-panel.ts'
import { currentTool } from '../tools/tools.ts'
import { button, iconButton, when } from '../ui/view.ts'
import './late-work-banner.ts'
import './status-bar.ts'
import './top-bar.ts'

const ownCopy = () => import('../dialogs/own-copy.ts')

@customElement('room-page')
export class RoomPage extends EditorView {
  private release: string | undefined

  override render() {
    const { editor } = this
    const { choices, editable, kit } = editor
    const { playing } = choices
    const compact = !!kit.features.compactLayout
    document.title = `${editor.level.name || t('Untitled')} · Tileroom`
    this.className = `${compact ? 'compact' : ''} ${playing ? 'playing' : ''}`
    const tool = currentTool(editor)
    const options = (look: string) =>
      (editable ? (tool.options ?? []) : []).map((id) => commandButton(editor, id, look))
    return html`<top-bar .editor=${editor}></top-bar>
      <nav aria-label=${t('Tools')} ?hidden=${!editable}>
        ${toolCommands.map((command) => commandButton(editor, command))}
        <hr />
        ${commandButton(editor, 'undo')}${commandButton(editor, 'redo')}
        ${when(
          compact,
          () =>
            html`${commandButton(editor, 'clear')}
              <hr />
              ${options('bare')}`,
        )}
      </nav>
      <div class="options" role="toolbar" aria-label=${t(tool.name)} ?hidden=${!editable || compact}>
        <strong>${t(tool.name)}</strong>${when(!compact, () => html`${options('plain')}`)}
      </div>
      <main>
        <map-canvas .editor=${editor}></map-canvas><mini-map .editor=${editor}></mini-map>
        ${guard([playing], () => when(playing, () => html`<div class="stage">${until(playMode(editor))}</div>`))}
        <div class="banners">${this.banners()}<late-work-banner .editor=${editor}></late-work-banner></div>
      </main>
      <aside aria-label=${t('Panels')}>${this.panels()}</aside>
      <status-bar .editor=${editor}></status-bar>`
  }

  private panels() {
    const { editor } = this
    const { panel } = editor.choices
    if (panel === 'map') {
      const { layers, objects, properties } = editor.kit.features
      return html`${when(layers, () => html`<layers-panel .editor=${editor}></layers-panel>`)}
        ${when(editor.mayEdit, () => html`<palette-panel .editor=${editor}></palette-panel>`)}
        <problems-panel .editor=${editor}></problems-panel>
        ${when(objects, () => html`<objects-panel .editor=${editor}></objects-panel>`)}
        ${when(properties, () => html`<properties-panel .editor=${editor}></properties-panel>`)}`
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
