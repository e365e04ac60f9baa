import { noChange, type ChildPart, type PropertyPart } from 'lit'
import { directive, Directive } from 'lit/directive.js'
import { Signal } from '../../shared/signal.ts'

type Field = HTMLInputElement | HTMLTextAreaElement

let typedIn: Field | undefined

/** `isTyping` has changed. */
export const typingChanged = new Signal()

function setTypedIn(field: Field | undefined): void {
  if (typedIn === field) return
  typedIn = field
  typingChanged.emit()
}

/** Whether a field holds text that is not in the map yet. */
export const isTyping = (): boolean => !!typedIn?.isConnected

/** The `input` listener of a field that takes effect on `change`. */
export function noteTyping({ target }: Event): void {
  setTypedIn(target as Field)
}

/** Has what is being typed take effect, as leaving the field would. It is false if the field refuses its text. */
export function commitTyping(): boolean {
  const field = typedIn
  if (!field?.isConnected) return true
  if (!field.reportValidity()) return false
  field.dispatchEvent(new Event('change', { bubbles: true }))
  return true
}

/** Binds a field's value, except over what is being typed there. */
export const unlessTyping = directive(
  class extends Directive {
    render(value: string) {
      return value
    }

    override update(part: ChildPart | PropertyPart, [value]: [string]) {
      return 'element' in part && part.element === typedIn ? noChange : value
    }
  },
)

/** Makes sure that typing takes effect before a press elsewhere does, and before the page goes. */
export function watchTyping(): void {
  const endsTyping = ({ target }: Event) => target === typedIn && setTypedIn(undefined)
  const commitIfValid = () => {
    if (typedIn?.checkValidity()) commitTyping()
  }
  addEventListener('change', endsTyping)
  addEventListener('focusout', endsTyping, true)
  // A tap on a button does not take the focus from a field on every device.
  addEventListener('pointerdown', ({ target }) => target !== typedIn && commitIfValid(), true)
  for (const name of ['beforeunload', 'visibilitychange']) addEventListener(name, commitIfValid, true)
}
