import type { IconNode } from 'lucide'
import type { Features } from '../../shared/kits/features.ts'
import type { Editor } from '../editor/editor.ts'
import type { Phrase } from '../locales/language.ts'

/** Something a person can do. One list of these feeds the menu, the shortcuts, the help sheet and the palette. */
export interface Command {
  id: string
  name: Phrase
  icon?: IconNode
  /** As hotkeys-js spells them, with `mod` for Ctrl or Command. The first is the one that is shown. */
  keys?: string[]
  /** Whether this room and this person have it at all. */
  offered?(editor: Editor): boolean
  enabled?(editor: Editor): boolean
  checked?(editor: Editor): boolean
  run(editor: Editor): unknown
}

export const editing = (editor: Editor): boolean => editor.editable
export const has =
  (feature: keyof Features) =>
  (editor: Editor): boolean =>
    !!editor.kit.features[feature]
export const editingWith =
  (feature: keyof Features) =>
  (editor: Editor): boolean =>
    editing(editor) && has(feature)(editor)

type Switch =
  'filled' | 'random' | 'mirrorX' | 'mirrorY' | 'snap' | 'grid' | 'dim' | 'collisions' | 'labels' | 'animate'

export const toggle = (choice: Switch, command: Omit<Command, 'run'>): Command => ({
  ...command,
  checked: ({ choices }) => choices[choice],
  run: (editor) => editor.choose({ [choice]: !editor.choices[choice] }),
})

const MAC = /Mac|iP/.test(navigator.userAgent)

export const shortcutOf = ({ keys: [key] = [] }: Pick<Command, 'keys'>): string | undefined =>
  key === 'shift+/'
    ? '?'
    : key
        ?.split('+')
        .map((part) => (part === 'mod' ? (MAC ? '⌘' : 'Ctrl') : part[0]!.toUpperCase() + part.slice(1)))
        .join('+')
