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
import { t, messageText } from '../locales/language.ts'
import { json } from '../rooms/api.ts'
import { keyToShare } from '../rooms/room-keys.ts'
import { reveal, fitMap } from '../state/navigation.ts'
import type { OpenMap } from '../state/open-map.ts'
import type { ViewState } from '../state/view-state.ts'
import { openDialog } from '../ui/dialog.ts'
import { numberField } from '../ui/fields.ts'
import { copyText } from '../ui/files.ts'
import { switchLanguage } from '../ui/language-switch.ts'
import { editing, has, toggle, type Command } from './command.ts'

const online = ({ connection }: OpenMap) => connection.state === 'online'

async function save(map: OpenMap): Promise<void> {
  const { connection } = map
  if (!online(map)) return map.view.say(t('You are offline. The level file is written when you are back.'))
  await connection.saved()
  const { file, problems } = await json<RoomStatus>(connection.request('/save', { method: 'POST' }))
  const blocking = errorsOf(problems)
  const said = [...blocking, ...(file.error ? [file.error] : [])].map(messageText).join(' ')
  const saved = t('Map "{name}" saved. The file is {file}.', {
    name: map.level.name,
    file: file.name ?? '',
  })
  map.view.set({
    highlighted: blocking.flatMap(({ cells }) => cells),
    message: file.stale ? t('The level file was not written. {reason}', { reason: said }) : said || saved,
  })
}

export function play(map: OpenMap, playing: ViewState['playing'] = 'play'): void {
  map.checker.check()
  const blocking = errorsOf(map.problems)
  const joining = map.people.others.some((other) => other.play)
  if (map.kit.features.playNeedsValidMap && blocking.length > 0 && !joining)
    return map.view.set({
      highlighted: blocking.flatMap(({ cells }) => cells),
      message: blocking.map(messageText).join(' '),
    })
  map.view.set({ playing, version: undefined, message: '' })
}

async function goToCell(map: OpenMap): Promise<void> {
  const cell = map.geometry.cellAt(map.camera.x, map.camera.y)
  const range = { min: -limits.coordinate, max: limits.coordinate }
  const body = () =>
    html`${numberField(t('Column'), cell.x, (x) => (cell.x = x), range)}${numberField(t('Row'), cell.y, (y) => (cell.y = y), range)}`
  if (!(await openDialog(t('Go to a cell'), body, { action: { name: t('Go'), run: () => true } }))) return
  reveal(map, cell, true)
  map.view.set({ inspected: cell, highlighted: [cell] })
}

function copyPlace(map: OpenMap): void {
  const { x, y, zoom } = map.camera
  const key = keyToShare(map.connection)
  if (!key) return map.view.say(t('This link can be copied once the server has been reached.'))
  const link = roomLink({ ...map.connection.address, key })
  copyText(`${link}&at=${Math.round(x)},${Math.round(y)},${Number(zoom.toPrecision(3))}`)
  map.view.say(t('Link copied.'))
}

const panel = (id: ViewState['panel'], command: Omit<Command, 'id' | 'run'>): Command => ({
  ...command,
  id,
  checked: ({ view }) => view.panel === id,
  run: (map) =>
    map.view.set({ panel: map.view.panel === id ? 'map' : id, version: undefined, thread: undefined }),
})

export const roomCommands: Command[] = [
  { id: 'save', name: 'Save', icon: Save, keys: ['mod+s'], offered: editing, run: save },
  { id: 'play', name: 'Play', icon: Play, keys: ['mod+enter'], run: (map) => play(map) },
  {
    id: 'export',
    name: 'Export',
    icon: Download,
    keys: ['mod+e'],
    run: async (map) => (await import('../dialogs/export.ts')).exportMap(map),
  },
  {
    id: 'share',
    name: 'Share',
    icon: UserPlus,
    enabled: online,
    run: async (map) => (await import('../dialogs/share.ts')).share(map),
  },
  {
    id: 'update',
    name: 'Update from file…',
    icon: FileUp,
    offered: editing,
    enabled: online,
    run: async (map) => (await import('../dialogs/update.ts')).updateFromFile(map),
  },
  {
    id: 'resize',
    name: 'Resize…',
    icon: Scaling,
    offered: (map) => editing(map) && !!(map.kit.features.anySize || map.kit.sides),
    run: async (map) => (await import('../dialogs/resize.ts')).resize(map),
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
