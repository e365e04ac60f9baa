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
import { commandButton, groupsFor } from '../commands/commands.ts'
import { commandRow } from '../commands/sheets.ts'
import { editIdentity } from '../dialogs/identity.ts'
import { EditorView } from '../editor/editor-view.ts'
import type { Editor } from '../editor/editor.ts'
import type { Presence } from '../editor/people.ts'
import { t, tell } from '../locales/language.ts'
import { valueOf } from '../ui/fields.ts'
import { isTyping } from '../ui/typing.ts'
import { icon, when } from '../ui/view.ts'

const MOST_AVATARS = 5

/** "Saved" means that the server has every edit on its disk, and nothing less. */
function saveState({ connection, unsent }: Editor): [text: string, shape: IconNode, look: string] {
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
  if (status?.file.error) return [`${t('Saved')}. ${tell(status.file.error)}`, TriangleAlert, 'warning']
  return status?.file.stale
    ? [t('Saved, but the level file is older because the map is invalid'), TriangleAlert, 'warning']
    : [t('Saved'), Check, 'valid']
}

@customElement('top-bar')
export class TopBar extends EditorView {
  override render() {
    const { editor } = this
    const { document, people, choices, kit } = editor
    const [status, shape, look] = saveState(editor)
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
      const { view } = people.others.find((other) => other.client === client) ?? {}
      editor.choose({ following: choices.following === client ? undefined : client })
      if (view && choices.following) editor.camera.look(view, view.zoom)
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
          .value=${live(editor.level.name)}
          ?readonly=${!editor.editable}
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
              choices.following === other.client,
            ),
          )}
        ${when(people.others.length > MOST_AVATARS, () => html`<small>+${people.others.length - MOST_AVATARS}</small>`)}
        ${avatar(people.me, t('{name} (you)', { name: people.me.name }), () => editIdentity(people))}
      </div>
      <div class="row tight wide-only">
        ${['comments', 'history', ...(kit.features.scriptsButton ? ['scripts'] : [])].map((id) => commandButton(editor, id))}
      </div>
      ${commandButton(editor, 'save', 'roomy wide-only')}${commandButton(editor, 'export', 'roomy wide-only')}
      ${commandButton(editor, 'play', 'snug')}${commandButton(editor, 'share', 'snug primary')}
    </header>`
  }

  private menu() {
    const { editor } = this
    const choose = (run: () => unknown) => () => {
      this.querySelector<HTMLElement>('#menu')!.hidePopover()
      run()
    }
    return groupsFor(editor)
      .filter(({ name }) => name !== 'Tools' && name !== 'Brush')
      .map(
        ({ name, list }) =>
          html`<div role="group" aria-label=${t(name)}>
            <small>${t(name)}</small>${list.map((command) =>
              commandRow(
                editor,
                command,
                choose(() => command.run(editor)),
              ),
            )}
          </div>`,
      )
  }
}
