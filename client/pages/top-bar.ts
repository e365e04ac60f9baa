import { html } from 'lit'
import { customElement } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import {
  Check,
  ChevronLeft,
  CloudOff,
  Eye,
  LoaderCircle,
  Menu,
  Pencil,
  TriangleAlert,
  type IconNode,
} from 'lucide'
import { commandRow } from '../commands/command-dialogs.ts'
import { commandButton, groupsFor } from '../commands/commands.ts'
import { editIdentity } from '../dialogs/identity.ts'
import { t, messageText } from '../locales/language.ts'
import { MapElement } from '../state/map-element.ts'
import type { OpenMap } from '../state/open-map.ts'
import type { Presence } from '../state/people.ts'
import { valueOf } from '../ui/fields.ts'
import { isTyping, typingChanged } from '../ui/typing.ts'
import { icon, when } from '../ui/view.ts'

const MOST_AVATARS = 5

/** "Saved" means that the server has every edit on its disk, and nothing less. */
function saveState({ connection, unsent }: OpenMap): [text: string, shape: IconNode, look: string] {
  const { state, status, unsaved, role } = connection
  if (state === 'refused') return [t('Disconnected'), CloudOff, 'error']
  if (state === 'connecting') return [t('Connecting…'), LoaderCircle, '']
  if (state === 'offline')
    return unsent.stored
      ? [t('Offline: edits are kept in this browser'), CloudOff, 'warning']
      : [t('Offline: keep this tab open, or edits are lost'), CloudOff, 'error']
  if (status?.failing) return [t('Not saved: the server cannot write. Trying again…'), TriangleAlert, 'error']
  if (role === 'view') return [t('View only'), Eye, '']
  if (isTyping()) return [t('Editing…'), Pencil, '']
  const { waiting } = unsent.outbox
  if (unsaved || waiting.some(({ refusal }) => !refusal)) return [t('Saving…'), LoaderCircle, '']
  if (waiting.length > 0)
    return [t('Edits are saved, but a version is not: see History'), TriangleAlert, 'warning']
  if (status?.file.error)
    return [`${t('Saved')}. ${messageText(status.file.error)}`, TriangleAlert, 'warning']
  return status?.file.stale
    ? [t('Saved, but the level file is older because the map is invalid'), TriangleAlert, 'warning']
    : [t('Saved'), Check, 'valid']
}

@customElement('top-bar')
export class TopBar extends MapElement<OpenMap> {
  override connectedCallback(): void {
    super.connectedCallback()
    this.onDisconnect(typingChanged.on(() => this.requestUpdate()))
  }

  override render() {
    const { map } = this
    const { document, people, view, kit } = map
    const [status, shape, look] = saveState(map)
    const avatar = ({ name, colour }: Presence, label: string, click: () => unknown, pressed = false) =>
      html`<button
        type="button"
        class="avatar"
        .style=${`background:${colour}`}
        title=${label}
        aria-label=${label}
        aria-pressed=${pressed}
        @click=${click}
      >
        ${Array.from(name)[0]}
      </button>`
    const follow = (client: number) => () => {
      const theirs = people.others.find((other) => other.client === client)?.view
      map.view.set({ following: view.following === client ? undefined : client })
      if (theirs && view.following) map.camera.look(theirs, theirs.zoom)
    }
    return html`<header>
      <a class="button plain roomy" href="/" aria-label=${t('Maps')}
        >${icon(ChevronLeft)}<span>${t('Maps')}</span></a
      >
      <button type="button" class="bare" popovertarget="menu" aria-label=${t('Menu')} title=${t('Menu')}>
        ${icon(Menu)}
      </button>
      <div id="menu" popover>${this.menu()}</div>
      <h1>
        <input
          class="map-name"
          aria-label=${t('Map name')}
          placeholder=${t('Map name')}
          maxlength="200"
          .value=${live(map.level.name)}
          ?readonly=${!map.editable}
          @focus=${() => document.history.begin()}
          @blur=${() => document.history.end()}
          @input=${(event: InputEvent) => document.updateMap({ name: valueOf(event) })}
          @keydown=${({ key, target }: KeyboardEvent) => key === 'Enter' && (target as HTMLElement).blur()}
        />
      </h1>
      <p class="save-state ${look}" role="status" title=${status}>${icon(shape)}<span>${status}</span></p>
      <div class="avatars">
        ${people.others
          .slice(0, MOST_AVATARS)
          .map((other) =>
            avatar(
              other,
              t('Follow {name}', { name: other.name }),
              follow(other.client),
              view.following === other.client,
            ),
          )}
        ${when(people.others.length > MOST_AVATARS, () => html`<small>+${people.others.length - MOST_AVATARS}</small>`)}
        ${avatar(people.me, t('{name} (you)', { name: people.me.name }), () => editIdentity(people))}
      </div>
      <div class="row tight wide-only">
        ${['comments', 'history', ...(kit.features.scriptsButton ? ['scripts'] : [])].map((id) => commandButton(map, id))}
      </div>
      ${commandButton(map, 'save', 'roomy wide-only')}${commandButton(map, 'export', 'roomy wide-only')}
      ${commandButton(map, 'play', 'snug')}${commandButton(map, 'share', 'snug primary')}
    </header>`
  }

  private menu() {
    const { map } = this
    const choose = (run: () => unknown) => () => {
      this.querySelector<HTMLElement>('#menu')!.hidePopover()
      run()
    }
    return groupsFor(map)
      .filter(({ name }) => name !== 'Tools' && name !== 'Brush')
      .map(
        ({ name, list }) =>
          html`<div role="group" aria-label=${t(name)}>
            <small>${t(name)}</small>${list.map((command) =>
              commandRow(
                map,
                command,
                choose(() => command.run(map)),
              ),
            )}
          </div>`,
      )
  }
}
