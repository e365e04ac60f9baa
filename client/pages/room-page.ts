import { html } from 'lit'
import { customElement } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import { until } from 'lit/directives/until.js'
import { X } from 'lucide'
import '../canvas/map-canvas.ts'
import '../canvas/mini-map.ts'
import { bindKeys, commandButton, toolCommands } from '../commands/commands.ts'
import { play } from '../commands/room.ts'
import { playMode } from '../kits/kits.ts'
import { t, messageText } from '../locales/language.ts'
import '../panels/comments-panel.ts'
import '../panels/palette-panel.ts'
import '../panels/problems-panel.ts'
import { MapElement } from '../state/map-element.ts'
import type { OpenMap } from '../state/open-map.ts'
import { currentTool } from '../tools/tools.ts'
import { button, iconButton, when } from '../ui/view.ts'
import './late-work-banner.ts'
import './status-bar.ts'
import './top-bar.ts'

const ownCopy = () => import('../dialogs/own-copy.ts')

@customElement('room-page')
export class RoomPage extends MapElement<OpenMap> {
  private release: string | undefined

  override connectedCallback(): void {
    super.connectedCallback()
    this.onDisconnect(bindKeys(this.map))
  }

  override render() {
    const { map } = this
    const { view, editable, kit } = map
    const { playing } = view
    const compact = !!kit.features.compactLayout
    document.title = `${map.level.name || t('Untitled')} · Tileroom`
    this.className = `${compact ? 'compact' : ''} ${playing ? 'playing' : ''}`
    const tool = currentTool(map)
    const options = (look: string) =>
      (editable ? (tool.options ?? []) : []).map((id) => commandButton(map, id, look))
    return html`<top-bar .map=${map}></top-bar>
      <nav aria-label=${t('Tools')} ?hidden=${!editable}>
        ${toolCommands.map((command) => commandButton(map, command))}
        <hr />
        ${commandButton(map, 'undo')}${commandButton(map, 'redo')}
        ${when(
          compact,
          () =>
            html`${commandButton(map, 'clear')}
              <hr />
              ${options('bare')}`,
        )}
      </nav>
      <div class="options" role="toolbar" aria-label=${t(tool.name)} ?hidden=${!editable || compact}>
        <strong>${t(tool.name)}</strong>${when(!compact, () => html`${options('plain')}`)}
      </div>
      <main>
        <map-canvas .map=${map}></map-canvas><mini-map .map=${map}></mini-map>
        ${guard([playing], () => when(playing, () => html`<div class="stage">${until(playMode(map))}</div>`))}
        <div class="banners">${this.banners()}<late-work-banner .map=${map}></late-work-banner></div>
      </main>
      <aside aria-label=${t('Panels')}>${this.panels()}</aside>
      <status-bar .map=${map}></status-bar>`
  }

  private panels() {
    const { map } = this
    const { panel } = map.view
    if (panel === 'map') {
      const { layers, objects, properties } = map.kit.features
      return html`${when(layers, () => html`<layers-panel .map=${map}></layers-panel>`)}
        ${when(map.mayEdit, () => html`<palette-panel .map=${map}></palette-panel>`)}
        <problems-panel .map=${map}></problems-panel>
        ${when(objects, () => html`<objects-panel .map=${map}></objects-panel>`)}
        ${when(properties, () => html`<properties-panel .map=${map}></properties-panel>`)}`
    }
    const { title, content } = {
      comments: {
        title: t('Comments'),
        content: () => html`<comments-panel .map=${map}></comments-panel>`,
      },
      history: {
        title: t('History'),
        content: () =>
          import('../panels/history-panel.ts').then(() => html`<history-panel .map=${map}></history-panel>`),
      },
      scripts: {
        title: t('Scripts'),
        content: () =>
          import('../scripting/scripts-panel.ts').then(
            () => html`<scripts-panel .map=${map}></scripts-panel>`,
          ),
      },
    }[panel]
    return html`<div class="drawer">
      <div class="row">
        <h2 class="grow">${title}</h2>
        ${iconButton(t('Close'), X, () => map.view.set({ panel: 'map', version: undefined, thread: undefined, message: '' }))}
      </div>
      ${guard([panel], () => until(content()))}
    </div>`
  }

  private banners() {
    const { map } = this
    const { connection, view, people } = map
    const banner = (text: string, ...actions: unknown[]) =>
      html`<div class="banner" role="status"><span>${text}</span>${actions}</div>`
    const reload = button(t('Reload'), () => location.reload(), { look: 'primary' })
    const { refusal, status } = connection
    this.release ??= status?.release
    if (refusal?.code === 'upgrade' || (status && status.release !== this.release))
      return banner(t('The server was upgraded. Reload to go on; your edits are kept.'), reload)
    if (refusal) {
      return banner(
        messageText(refusal),
        button(t('Export my copy'), async () => (await ownCopy()).exportOwnCopy(map)),
        button(t('Make a new map from it'), async () => (await ownCopy()).roomFromOwnCopy(map), {
          look: 'primary',
        }),
      )
    }
    if (view.version)
      return banner(
        t('This is an old version. Cells that differ from now are marked.'),
        button(t('Back to now'), () => map.view.set({ version: undefined, message: '' })),
      )
    const player = !view.playing && people.others.find((other) => other.play)
    if (player)
      return banner(
        t('{name} is playing.', { name: player.name }),
        button(t('Watch'), () => play(map, 'watch')),
        button(t('Join'), () => play(map), { look: 'primary' }),
      )
    const followed = people.others.find(({ client }) => client === view.following)
    return (
      followed &&
      banner(
        t('Following {name}', { name: followed.name }),
        button(t('Stop'), () => map.view.set({ following: undefined })),
      )
    )
  }
}
