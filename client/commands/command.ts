import type { IconNode } from 'lucide'
import type { Features } from '../../shared/kits/features.ts'
import type { Phrase } from '../locales/language.ts'
import type { OpenMap } from '../state/open-map.ts'
import type { Switch } from '../state/user-state.ts'

/** Something a person can do. One list of these feeds the menu, the shortcuts, the help sheet and the palette. */
export interface Command {
  id: string
  name: Phrase
  icon?: IconNode
  /** As hotkeys-js spells them, with `mod` for Ctrl or Command. The first is the one that is shown. */
  keys?: string[]
  /** Whether this room and this person have it at all. */
  offered?(map: OpenMap): boolean
  enabled?(map: OpenMap): boolean
  checked?(map: OpenMap): boolean
  run(map: OpenMap): unknown
}

export const editing = (map: OpenMap): boolean => map.editable
export const has =
  (feature: keyof Features) =>
  (map: OpenMap): boolean =>
    !!map.kit.features[feature]
export const editingWith =
  (feature: keyof Features) =>
  (map: OpenMap): boolean =>
    editing(map) && has(feature)(map)

export const toggle = (choice: Switch, command: Omit<Command, 'run'>): Command => ({
  ...command,
  checked: ({ user }) => user[choice],
  run: (map) => map.user.set({ [choice]: !map.user[choice] }),
})

const MAC = /Mac|iP/.test(navigator.userAgent)

export const shortcutOf = ({ keys: [key] = [] }: Pick<Command, 'keys'>): string | undefined =>
  key === 'shift+/'
    ? '?'
    : key
        ?.split('+')
        .map((part) => (part === 'mod' ? (MAC ? '⌘' : 'Ctrl') : part[0]!.toUpperCase() + part.slice(1)))
        .join('+')
