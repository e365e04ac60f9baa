import { html } from 'lit'
import { Check, Copy, RefreshCw } from 'lucide'
import { roomLink } from '../../shared/connection/link.ts'
import type { Keys } from '../../shared/connection/protocol.ts'
import { t } from '../locales/language.ts'
import { callApi, json, jsonRequest } from '../rooms/api.ts'
import { keepOwnerKeys } from '../rooms/room-keys.ts'
import type { RoomContext } from '../state/contexts.ts'
import { confirm, openDialog } from '../ui/dialog.ts'
import { copyText } from '../ui/files.ts'
import { button, iconButton, when } from '../ui/view.ts'

const effectOfReplacing = (role: keyof Keys) =>
  role === 'owner'
    ? t(
        'The old link stops working, and your other devices need the new one. Whoever had it could also see the edit and view links, so replace those too if it reached a stranger.',
      )
    : t('The old link stops working, and everyone who came in by it is disconnected.')

export async function share({ connection }: Pick<RoomContext, 'connection'>): Promise<void> {
  const { id } = connection.address
  const { loopbackOnly, publicUrl = location.origin } = await json<{
    loopbackOnly: boolean
    publicUrl?: string
  }>(callApi('/server'))
  let { keys } = await json<{ keys: Partial<Keys> }>(connection.request(''))
  let copied = ''
  const onThisMachine = /^(localhost$|127\.|\[::1\])/.test(new URL(publicUrl).hostname)

  await openDialog(
    t('Share this map'),
    ({ update }) => {
      const replace = async (role: keyof Keys) => {
        if (!(await confirm(t('Replace this link'), effectOfReplacing(role), t('Replace')))) return
        ;({ keys } = await json<{ keys: Keys }>(connection.request('/keys', jsonRequest({ role }))))
        keepOwnerKeys(id, keys)
        if (role === 'owner') connection.useKey(keys.owner!)
        update()
      }
      const row = (role: keyof Keys, name: string, about: string) => {
        const link = roomLink({ origin: publicUrl, id, key: keys[role] ?? '' })
        const copy = () => copyText((copied = link))
        return when(
          keys[role],
          () =>
            html`<div>
              <p><strong>${name}</strong> <span class="quiet">${about}</span></p>
              <div class="row">
                <input
                  class="grow"
                  readonly
                  aria-label=${name}
                  .value=${link}
                  @focus=${({ target }: Event) => (target as HTMLInputElement).select()}
                />
                ${button(copied === link ? t('Copied') : t('Copy'), copy, { icon: copied === link ? Check : Copy })}
                ${when(keys.owner, () => iconButton(t('Replace the {name}', { name }), RefreshCw, () => replace(role)))}
              </div>
            </div>`,
        )
      }
      return html`${row('edit', t('Edit link'), t('Anyone who has it can paint.'))}
      ${row('view', t('View link'), t('Anyone who has it can look and export.'))}
      ${when(
        keys.owner,
        () =>
          html`<details>
            <summary>${t('For your other devices')}</summary>
            ${row('owner', t('Owner link'), t('It can also replace links and delete the room.'))}
          </details>`,
      )}
      ${when(onThisMachine, () =>
        loopbackOnly
          ? html`<p class="notice">
              ${t('Only this computer can open these links. To let others in, start the server like this, and open the address that it prints:')}
              <code>npm start -- --host 0.0.0.0</code>
            </p>`
          : html`<p class="notice">
              ${t("These links say localhost. For other people, put this computer's network address in its place.")}
            </p>`,
      )}`
    },
    { look: 'medium' },
  )
}
