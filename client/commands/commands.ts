import hotkeys from 'hotkeys-js'
import { nothing } from 'lit'
import { Keyboard, Search } from 'lucide'
import { stampOf } from '../../shared/painting/stamp.ts'
import type { Editor } from '../editor/editor.ts'
import { t, type Phrase } from '../locales/language.ts'
import { currentTool, takeTool, tools } from '../tools/tools.ts'
import { commitTyping } from '../ui/typing.ts'
import { button } from '../ui/view.ts'
import { shortcutOf, type Command } from './command.ts'
import { brushCommands, editCommands } from './edit.ts'
import { roomCommands, viewCommands } from './room.ts'
import { showHelp, showPalette } from './sheets.ts'

export const toolCommands = tools.map((tool): Command => ({
  id: `tool-${tool.id}`,
  name: tool.name,
  icon: tool.icon,
  keys: [tool.key],
  offered: (editor) => editor.editable && tool.suits(editor),
  checked: (editor) => currentTool(editor) === tool,
  run: (editor) => takeTool(editor, tool),
}))

const finders: Command[] = [
  {
    id: 'palette',
    name: 'Find a command',
    icon: Search,
    keys: ['mod+k', 'mod+shift+p'],
    run: (editor) => showPalette(editor, groupsFor(editor)),
  },
  {
    id: 'help',
    name: 'Keyboard shortcuts',
    icon: Keyboard,
    keys: ['shift+/'],
    run: (editor) => showHelp(groupsFor(editor)),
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

const isOffered = (editor: Editor, command: Command) => command.offered?.(editor) ?? true

export const groupsFor = (editor: Editor) =>
  groups
    .map(([name, list]) => ({ name, list: list.filter((command) => isOffered(editor, command)) }))
    .filter(({ list }) => list.length)

/** Nothing, where the command is not offered. */
export function commandButton(editor: Editor, which: string | Command, look = 'bare') {
  const command = typeof which === 'string' ? commands.find(({ id }) => id === which)! : which
  if (!isOffered(editor, command)) return nothing
  return button(t(command.name), () => command.run(editor), {
    icon: command.icon,
    look,
    shortcut: shortcutOf(command),
    pressed: command.checked?.(editor),
    disabled: command.enabled?.(editor) === false,
  })
}

export function takeBrush(editor: Editor, value: number): void {
  const { tool } = editor.choices
  editor.choose({ stamp: stampOf(value), tool: ['eraser', 'comment'].includes(tool) ? 'stamp' : tool })
}

export function bindKeys(editor: Editor): void {
  hotkeys.filter = ({ target, key, ctrlKey, metaKey }) => {
    const typing = (target as Element).matches(
      'textarea, select, input:not([type=checkbox], [type=range], [type=color])',
    )
    const isSave = key.toLowerCase() === 's' && (ctrlKey || metaKey)
    return !editor.choices.playing && (isSave || (!typing && !document.querySelector('dialog[open]')))
  }
  for (const key of new Set(commands.flatMap(({ keys = [] }) => keys))) {
    hotkeys([...new Set([key.replace('mod', 'ctrl'), key.replace('mod', 'command')])].join(), (event) => {
      const command = commands.find(
        (one) => one.keys?.includes(key) && isOffered(editor, one) && one.enabled?.(editor) !== false,
      )
      if (command && key !== 'esc') event.preventDefault()
      if (command && commitTyping()) command.run(editor)
    })
  }
  editor.kit.palette?.brushes.forEach(({ value }, i) =>
    hotkeys(String(i + 1), () => takeBrush(editor, value)),
  )
}
