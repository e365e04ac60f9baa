import * as z from 'zod/mini'
import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { RotateCcw } from 'lucide'
import { JsonMap } from '../../../shared/document/json-map.ts'
import { rowsOf } from '../../../shared/kits/board.ts'
import {
  BLACK,
  BLOCKED,
  EMPTY,
  legalMoves,
  replay,
  score,
  WHITE,
  type Side,
} from '../../../shared/kits/reversi/game.ts'
import { randomId } from '../../../shared/level/id.ts'
import { t } from '../../locales/language.ts'
import { throttled } from '../../ui/throttled.ts'
import { button, when } from '../../ui/view.ts'
import { PlayMode } from '../play-mode.ts'

const upTo16 = <Item extends z.ZodMiniType>(item: Item) =>
  z.array(item).check(z.minLength(1), z.maxLength(16))
const FLIP = [
  { transform: 'translateY(0) scale(1) rotateY(-180deg)' },
  { transform: 'translateY(-24%) scale(1.2) rotateY(-90deg)' },
  { transform: 'translateY(0) scale(1) rotateY(0deg)' },
]

/** The game is kept in the room, beside the level. A move is stored under its number, so of two sent at once, one stays. */
@customElement('reversi-game')
export class ReversiGame extends PlayMode {
  @state() private illegal = false
  private drawn: readonly number[] = []
  private readonly clearIllegalSoon = throttled(2000, () => (this.illegal = false))

  private get table() {
    const { doc } = this.map.connection
    return {
      games: new JsonMap(doc, 'reversi-game', z.object({ game: z.string(), rows: upTo16(upTo16(z.int())) })),
      moves: new JsonMap(
        doc,
        'reversi-moves',
        z.object({ game: z.string(), after: z.int(), square: z.int() }),
      ),
      seats: new JsonMap(doc, 'reversi-seats', z.object({ person: z.string(), name: z.string() })),
    }
  }

  private get game() {
    const { games, moves } = this.table
    const { game = '', rows = rowsOf(this.map.level) } = games.get('now') ?? {}
    const { positions, played } = replay(
      rows,
      moves.all.filter((move) => move.game === game).sort((a, b) => a.after - b.after),
    )
    return { game, rows, played, position: positions.at(-1)! }
  }

  override connectedCallback(): void {
    super.connectedCallback()
    const { map } = this
    this.onDisconnect(
      this.clearIllegalSoon.stop,
      ...Object.values(this.table).map((map) => map.onChange(() => this.requestUpdate())),
    )
    const { game, rows, played } = this.game
    const outdated = played.length === 0 && JSON.stringify(rows) !== JSON.stringify(rowsOf(map.level))
    if (map.mayEdit && (!game || outdated)) this.restart()
    if (map.view.playing === 'play') map.people.set({ play: true }, true)
  }

  override render() {
    const { position, played, rows } = this.game
    const { turn, squares, width, passed } = position
    const legal = turn && this.mayMove(turn) ? legalMoves(position, turn) : []
    const { black, white } = score(position)
    const names = {
      [EMPTY]: t('Empty'),
      [BLACK]: t('Black'),
      [WHITE]: t('White'),
      [BLOCKED]: t('Blocked'),
    } as Record<number, string>
    const outcome =
      black === white ? t('A draw.') : t('{side} wins.', { side: names[black > white ? BLACK : WHITE]! })
    const status = this.illegal
      ? t('Illegal move.')
      : !turn
        ? outcome
        : (passed ? t('No move, so that is a pass.') + ' ' : '') +
          t('{side} to move.', { side: names[turn]! })
    const square = (code: number, i: number) =>
      html`<button
        type="button"
        class="${code === BLOCKED ? 'blocked' : ''} ${legal.includes(i) ? 'legal' : ''} ${played.at(-1) === i ? 'last' : ''}"
        aria-label="${String.fromCharCode(97 + (i % width))}${Math.floor(i / width) + 1} ${names[code] ?? ''}"
        @click=${() => this.move(i)}
      >
        ${when(code === BLACK || code === WHITE, () => html`<i class="disc ${code === WHITE ? 'white' : ''}"></i>`)}
      </button>`
    return html`<div class="hud">
        ${this.leaveButton()}${this.seat(BLACK, black, turn)}${this.seat(WHITE, white, turn)}
        ${when(this.map.mayEdit, () => button(t('New game'), () => this.restart(), { icon: RotateCcw }))}
      </div>
      <div class="hud"><strong role="status">${status}</strong></div>
      <div class="arena">
        <div
          class="reversi"
          .style=${`--aspect:${width / rows.length};grid-template:repeat(${rows.length},1fr)/repeat(${width},1fr)`}
        >
          ${squares.map(square)}
        </div>
      </div>`
  }

  override updated(): void {
    const { squares } = this.game.position
    const buttons = this.querySelectorAll('.reversi button')
    const flips = !matchMedia('(prefers-reduced-motion: reduce)').matches
    squares.forEach((code, i) => {
      if (flips && code !== this.drawn[i] && this.drawn[i])
        buttons[i]?.firstElementChild?.animate(FLIP, { duration: 400, easing: 'ease-in-out' })
    })
    this.drawn = squares
  }

  /** A seat counts only while whoever took it is in the room. */
  private sitter(side: Side) {
    const { me, others } = this.map.people
    const seat = this.table.seats.get(String(side))
    return [me, ...others].some(({ person }) => person === seat?.person) ? seat : undefined
  }

  private mayMove(side: Side): boolean {
    const { people, mayEdit, view } = this.map
    const sitter = this.sitter(side)
    return mayEdit && (sitter ? sitter.person === people.me.person : view.playing === 'play')
  }

  private seat(side: Side, count: number, turn: Side | undefined) {
    const { people, mayEdit } = this.map
    const { seats } = this.table
    const sitter = this.sitter(side)
    const name = side === BLACK ? t('Black') : t('White')
    return html`<div class="row seat ${turn === side ? 'turn' : ''}">
      <i class="disc ${side === WHITE ? 'white' : ''}"></i><strong>${count}</strong>${sitter?.name}
      ${when(mayEdit && !sitter, () => button(t('Play {side}', { side: name }), () => seats.set(String(side), people.me)))}
      ${when(sitter?.person === people.me.person, () => button(t('Stand up'), () => seats.delete(String(side)), { look: 'plain' }))}
    </div>`
  }

  private move(square: number): void {
    const { game, played, position } = this.game
    if (!position.turn || !this.mayMove(position.turn)) return
    this.illegal = !legalMoves(position, position.turn).includes(square)
    if (this.illegal) this.clearIllegalSoon()
    else this.table.moves.set(`${game} ${played.length}`, { game, after: played.length, square })
  }

  private restart(): void {
    const { games, moves } = this.table
    this.map.connection.doc.transact(() => {
      for (const { id } of moves.all) moves.delete(id)
      games.set('now', { game: randomId(), rows: rowsOf(this.map.level) })
    })
  }
}
