import { html } from 'lit'
import {
  Download,
  FileUp,
  Grid3x3,
  History,
  Languages,
  Link,
  Maximize,
  MessageCircle,
  Play,
  Save,
  Scaling,
  ScrollText,
  UserPlus,
  ZoomIn,
  ZoomOut,
} from 'lucide'
import { roomLink } from '../../shared/connection/link.ts'
import type { RoomStatus } from '../../shared/connection/protocol.ts'
import { limits } from '../../shared/level/limits.ts'
import { errorsOf } from '../../shared/level/problem.ts'
import { json } from '../api.ts'
import { fitMap } from '../canvas/map-canvas.ts'
import type { Choices } from '../editor/choices.ts'
import type { Editor } from '../editor/editor.ts'
import { keyToShare } from '../editor/room-keys.ts'
import { t, tell } from '../locales/language.ts'
import { switchLanguage } from '../pages/language-switch.ts'
import { openDialog } from '../ui/dialog.ts'
import { numberField } from '../ui/fields.ts'
import { copyText } from '../ui/files.ts'
import { editing, has, toggle, type Command } from './command.ts'

const online = ({ connection }: Editor) => connection.state === 'online'

async function save(editor: Editor): Promise<void> {
  const { connection } = editor
  if (!online(editor)) return editor.say(t('You are offline. The level file is written when you are back.'))
  await connection.saved()
  const { file, problems } = await json<RoomStatus>(connection.request('/save', { method: 'POST' }))
  const blocking = errorsOf(problems)
  const said = [...blocking, ...(file.error ? [file.error] : [])].map(tell).join(' ')
  const saved = t('Map "{name}" saved. The file is {file}.', {
    name: editor.level.name,
    file: file.name ?? '',
  })
  editor.choose({
    highlighted: blocking.flatMap(({ cells }) => cells),
    message: file.stale ? t('The level file was not written. {reason}', { reason: said }) : said || saved,
  })
}

export function play(editor: Editor, playing: Choices['playing'] = 'play'): void {
  editor.check()
  const blocking = errorsOf(editor.problems)
  const joining = editor.people.others.some((other) => other.play)
  if (editor.kit.features.playNeedsValidMap && blocking.length > 0 && !joining)
    return editor.choose({
      highlighted: blocking.flatMap(({ cells }) => cells),
      message: blocking.map(tell).join(' '),
    })
  editor.choose({ playing, version: undefined, message: '' })
}

async function goToCell(editor: Editor): Promise<void> {
  const cell = editor.geometry.cellAt(editor.camera.x, editor.camera.y)
  const range = { min: -limits.coordinate, max: limits.coordinate }
  const body = () =>
    html`${numberField(t('Column'), cell.x, (x) => (cell.x = x), range)}${numberField(t('Row'), cell.y, (y) => (cell.y = y), range)}`
  if (!(await openDialog(t('Go to a cell'), body, { action: { name: t('Go'), run: () => true } }))) return
  editor.reveal(cell, true)
  editor.choose({ inspected: cell, highlighted: [cell] })
}

function copyPlace(editor: Editor): void {
  const { x, y, zoom } = editor.camera
  const key = keyToShare(editor.connection)
  if (!key) return editor.say(t('This link can be copied once the server has been reached.'))
  const link = roomLink({ ...editor.connection.address, key })
  copyText(`${link}&at=${Math.round(x)},${Math.round(y)},${Number(zoom.toPrecision(3))}`)
  editor.say(t('Link copied.'))
}

const panel = (id: Choices['panel'], command: Omit<Command, 'id' | 'run'>): Command => ({
  ...command,
  id,
  checked: ({ choices }) => choices.panel === id,
  run: (editor) =>
    editor.choose({ panel: editor.choices.panel === id ? 'map' : id, version: undefined, thread: undefined }),
})

export const roomCommands: Command[] = [
  { id: 'save', name: 'Save', icon: Save, keys: ['mod+s'], offered: editing, run: save },
  { id: 'play', name: 'Play', icon: Play, keys: ['mod+enter'], run: (editor) => play(editor) },
  {
    id: 'export',
    name: 'Export',
    icon: Download,
    keys: ['mod+e'],
    run: async (editor) => (await import('../dialogs/export.ts')).exportMap(editor),
  },
  {
    id: 'share',
    name: 'Share',
    icon: UserPlus,
    enabled: online,
    run: async (editor) => (await import('../dialogs/share.ts')).share(editor),
  },
  {
    id: 'update',
    name: 'Update from file…',
    icon: FileUp,
    offered: editing,
    enabled: online,
    run: async (editor) => (await import('../dialogs/update.ts')).updateFromFile(editor),
  },
  {
    id: 'resize',
    name: 'Resize…',
    icon: Scaling,
    offered: (editor) => editing(editor) && !!(editor.kit.features.anySize || editor.kit.sides),
    run: async (editor) => (await import('../dialogs/resize.ts')).resize(editor),
  },
  panel('history', { name: 'History', icon: History }),
  panel('comments', { name: 'Comments', icon: MessageCircle }),
  panel('scripts', { name: 'Scripts', icon: ScrollText }),
]

export const viewCommands: Command[] = [
  {
    id: 'zoom-in',
    name: 'Zoom in',
    icon: ZoomIn,
    keys: ['=', 'mod+='],
    run: ({ camera }) => camera.zoomBy(Math.SQRT2),
  },
  {
    id: 'zoom-out',
    name: 'Zoom out',
    icon: ZoomOut,
    keys: ['-', 'mod+-'],
    run: ({ camera }) => camera.zoomBy(Math.SQRT1_2),
  },
  { id: 'fit', name: 'Fit the map', icon: Maximize, keys: ['0'], run: fitMap },
  {
    id: 'actual',
    name: 'Actual size',
    keys: ['mod+0'],
    offered: has('navigation'),
    run: ({ camera }) => camera.zoomBy(1 / camera.zoom),
  },
  { id: 'go-to', name: 'Go to a cell', keys: ['mod+g'], offered: has('navigation'), run: goToCell },
  { id: 'place', name: 'Copy a link to this place', icon: Link, offered: has('navigation'), run: copyPlace },
  toggle('grid', { id: 'grid', name: 'Grid lines', icon: Grid3x3, keys: ['g'] }),
  toggle('dim', { id: 'dim', name: 'Dim other layers', keys: ['shift+h'], offered: has('layers') }),
  toggle('collisions', { id: 'collisions', name: 'Collision shapes', offered: has('tiles') }),
  toggle('labels', { id: 'labels', name: 'Object labels', offered: has('objects') }),
  toggle('animate', { id: 'animate', name: 'Tile animations', offered: has('tiles') }),
  { id: 'language', name: '中文', icon: Languages, run: switchLanguage },
]
