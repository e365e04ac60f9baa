import { html } from 'lit'
import { drawLevel, pictureRect } from '../../shared/drawing/level.ts'
import { picturesOf, type Level } from '../../shared/level/level.ts'
import { mergeCompared, NOW, type Comparison } from '../../shared/merging/bases.ts'
import type { Message } from '../../shared/messages/message.ts'
import { t, messageText } from '../locales/language.ts'
import type { PictureContext, RoomContext } from '../state/contexts.ts'
import { messageList, openDialog } from '../ui/dialog.ts'
import { timeText } from '../ui/time.ts'
import { textOfFailure } from '../ui/toast.ts'
import { when } from '../ui/view.ts'
import './update-preview.css'

const PICTURE_SIDE = 480
const MOST_LISTED = 30

const listed = (messages: readonly Message[]) =>
  html`<div class="listed" tabindex="0">
    ${messageList(messages.slice(0, MOST_LISTED))}
    ${when(messages.length > MOST_LISTED, () => html`<p>${t('{first} And {count} more.', { first: '', count: messages.length - MOST_LISTED })}</p>`)}
  </div>`

async function pictureOf({ pictures }: PictureContext, level: Level): Promise<HTMLCanvasElement> {
  await pictures.load(picturesOf(level))
  const rect = pictureRect(level)
  const scale = Math.min(1, PICTURE_SIDE / Math.max(rect.width, rect.height))
  const context = pictures.art.graphics.context(Math.ceil(rect.width * scale), Math.ceil(rect.height * scale))
  drawLevel(context, level, pictures.art, rect, scale, true)
  return context.canvas
}

async function outcomeOf<Compared extends Comparison>(
  map: RoomContext & PictureContext,
  comparison: Compared,
) {
  const merged = mergeCompared(map.document.level, comparison)
  return { comparison, ...merged, picture: await pictureOf(map, merged.level) }
}

/** Shows what each way of settling a file's doubts would make of the map. Resolves with the one that is chosen. */
export async function previewUpdate<Compared extends Comparison>(
  map: RoomContext & PictureContext,
  first: Compared,
  compareWith: (base: string) => Promise<Compared>,
): Promise<Compared | undefined> {
  const [now, certain] = [await pictureOf(map, map.document.level), await outcomeOf(map, first)]
  const outcomes = new Map([['', certain]])
  let [chosen, failure] = ['', '']

  async function choose(base: string, update: () => void) {
    ;[chosen, failure] = [base, '']
    try {
      if (!outcomes.has(base)) outcomes.set(base, await outcomeOf(map, await compareWith(base)))
    } catch (error) {
      failure = textOfFailure(error)
    }
    update()
  }

  function body({ update }: { update: () => void }) {
    const outcome = outcomes.get(chosen)
    const choice = (base: string, name: string, hint = '') =>
      html`<label class="row choice"
        ><input
          type="radio"
          name="base"
          ?autofocus=${base === ''}
          .checked=${chosen === base}
          @change=${() => choose(base, update)}
        /><span class="grow">${name}</span><small>${hint}</small></label
      >`
    return html`<div class="notice">
        <p>${first.reason && messageText(first.reason)}</p>
        ${listed(certain.doubts)}
      </div>
      <div>
        ${choice('', t("Keep the room's side in these"))}
        ${first.suggestions.map(({ id, createdAt, differences }) =>
          choice(
            id,
            t('The file came from the version of {time}', { time: timeText(createdAt) }),
            t('Differences: {count}', { count: differences }),
          ),
        )}
        ${choice(NOW, t('Replace the map with the file'))}
      </div>
      <div class="pictures">
        <figure>
          <figcaption>${t('The map now')}</figcaption>
          ${now}
        </figure>
        <figure>
          <figcaption>
            ${outcome ? t('After the update. Changes: {count}.', { count: outcome.changes }) : failure || t('Reading the map…')}
          </figcaption>
          ${outcome?.picture}
        </figure>
      </div>
      ${when(
        outcome?.conflicts.length,
        () =>
          html`<p>${t("Conflicts, in which the room's side stays")}</p>
            ${listed(outcome!.conflicts)}`,
      )}`
  }

  const action = {
    name: t('Update the map'),
    run: () => outcomes.get(chosen)?.comparison,
    disabled: () => !outcomes.has(chosen),
  }
  return openDialog(t('Check before updating'), body, { look: 'medium update-preview', action })
}
