import hotkeys from 'hotkeys-js'
import { nothing } from 'lit'
import { Keyboard, Search } from 'lucide'
import { t, type Phrase } from '../locales/language.ts'
import type { OpenMap } from '../state/open-map.ts'
import { chooseBrush, currentTool, chooseTool, tools } from '../tools/tools.ts'
import { commitTyping } from '../ui/typing.ts'
import { button } from '../ui/view.ts'
import { showHelp, showPalette } from './command-dialogs.ts'
import { shortcutOf, type Command } from './command.ts'
import { brushCommands, editCommands } from './edit.ts'
import { roomCommands, viewCommands } from './room.ts'

export const toolCommands = tools.map((tool): Command => ({
  id: `tool-${tool.id}`,
  name: tool.name,
  icon: tool.icon,
  keys: [tool.key],
  offered: (map) => map.editable && tool.suits(map),
  checked: (map) => currentTool(map) === tool,
  run: (map) => chooseTool(map, tool),
}))

const finders: Command[] = [
  {
    id: 'palette',
    name: 'Find a command',
    icon: Search,
    keys: ['mod+k', 'mod+shift+p'],
    run: (map) => showPalette(map, groupsFor(map)),
  },
  {
    id: 'help',
    name: 'Keyboard shortcuts',
    icon: Keyboard,
    keys: ['shift+/'],
    run: (map) => showHelp(groupsFor(map)),
  },
]

const groups: [Phrase, Command[]][] = [
  ['Map', [...roomCommands, ...finders]],
  ['Edit', editCommands],
  ['View', viewCommands],
  ['Brush', brushCommands],
  ['Tools', toolCommands],
]
const commands = groups.flatMap(([, list]) => list)

const isOffered = (map: OpenMap, command: Command) => command.offered?.(map) ?? true

export const groupsFor = (map: OpenMap) =>
  groups
    .map(([name, list]) => ({ name, list: list.filter((command) => isOffered(map, command)) }))
    .filter(({ list }) => list.length)

/** Nothing, where the command is not offered. */
export function commandButton(map: OpenMap, which: string | Command, look = 'bare') {
  const command = typeof which === 'string' ? commands.find(({ id }) => id === which)! : which
  if (!isOffered(map, command)) return nothing
  return button(t(command.name), () => command.run(map), {
    icon: command.icon,
    look,
    shortcut: shortcutOf(command),
    pressed: command.checked?.(map),
    disabled: command.enabled?.(map) === false,
  })
}

/** The keys go to one map at a time. Returns a function that unbinds them. */
export function bindKeys(map: OpenMap): () => void {
  const { filter } = hotkeys
  hotkeys.filter = ({ target, key, ctrlKey, metaKey }) => {
    const typing = (target as Element).matches(
      'textarea, select, input:not([type=checkbox], [type=range], [type=color])',
    )
    const isSave = key.toLowerCase() === 's' && (ctrlKey || metaKey)
    return !map.view.playing && (isSave || (!typing && !document.querySelector('dialog[open]')))
  }
  for (const key of new Set(commands.flatMap(({ keys = [] }) => keys))) {
    hotkeys([...new Set([key.replace('mod', 'ctrl'), key.replace('mod', 'command')])].join(), (event) => {
      const command = commands.find(
        (one) => one.keys?.includes(key) && isOffered(map, one) && one.enabled?.(map) !== false,
      )
      if (command && key !== 'esc') event.preventDefault()
      if (command && commitTyping()) command.run(map)
    })
  }
  map.kit.palette?.brushes.forEach(({ value }, i) => hotkeys(String(i + 1), () => chooseBrush(map, value)))
  return () => {
    hotkeys.unbind()
    hotkeys.filter = filter
  }
}
