import * as z from 'zod/mini'
import { html } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { Pause, Play, RotateCcw } from 'lucide'
import { rowsOf } from '../../../shared/kits/board.ts'
import { CELL, newGame, TICKS_A_SECOND, type Game, type Input } from '../../../shared/kits/tank/game.ts'
import { step } from '../../../shared/kits/tank/step.ts'
import { SIDE } from '../../../shared/kits/tank/terrain.ts'
import { isValid } from '../../../shared/level/problem.ts'
import { t } from '../../locales/language.ts'
import { button, when } from '../../ui/view.ts'
import { FIRE, PlayMode } from '../play-mode.ts'
import { drawGame, ZOOM } from './drawing.ts'

const [n, seat, facing] = [z.number(), z.optional(z.number()), z.literal([0, 1, 2, 3])]
const few = <Item extends z.ZodMiniType>(item: Item) => z.array(item).check(z.maxLength(100))

const hostSchema = z.object({
  since: n,
  paused: z.boolean(),
  /** The client in player 2's seat. */
  guest: z.optional(n),
  game: z.object({
    tick: n,
    seed: n,
    parts: z.array(n).check(z.maxLength(1000)),
    tanks: few(
      z.object({
        id: n,
        kind: z.enum(['player', 'basic', 'fast', 'heavy']),
        seat,
        x: n,
        y: n,
        facing,
        armour: n.check(z.lte(9)),
        arriving: n,
        shield: n,
        reload: n,
        slide: n,
      }),
    ),
    shots: few(z.object({ by: n, seat, x: n, y: n, facing, speed: n })),
    blasts: few(z.object({ x: n, y: n, big: z.boolean(), age: n, points: n })),
    players: few(z.object({ lives: n.check(z.gte(0), z.lte(9)), score: n })),
    waiting: n,
    left: n,
    nextId: n,
    result: z.optional(z.enum(['won', 'lost'])),
  }),
})
const guestSchema = z.object({ input: z.object({ move: z.optional(facing), fire: z.boolean() }) })

type Hosted = Omit<z.output<typeof hostSchema>, 'game'> & { game: Game }

/** One browser runs the game and shows it in its presence. Player 2 answers with their controls in theirs. */
@customElement('tank-game')
export class TankGame extends PlayMode {
  @state() private summary = ''
  private own: Hosted | undefined
  private shown: Hosted | undefined
  private owed = 0
  private tapped = false

  override firstUpdated(): void {
    if (!this.host() && this.map.view.playing === 'play') this.restart()
    this.readKeys()
    this.listen('keydown', ({ code }) =>
      code === 'KeyP' ? this.pause() : code === 'KeyR' && this.own && this.restart(),
    )
    this.listen('visibilitychange' as 'blur', () => document.hidden && this.pause(true))
    this.onControls()
    this.eachFrame((seconds) => this.frame(seconds))
  }

  override render() {
    const { own, shown } = this
    const { result, left = 0, players = [] } = shown?.game ?? {}
    const again = () =>
      button(t('Play again'), () => this.restart(), { icon: RotateCcw, look: 'primary', shortcut: 'R' })
    const title = !shown
      ? t('The game has ended.')
      : result === 'won'
        ? t('You win!')
        : result
          ? t('Game over')
          : shown.paused && t('Paused')
    const mine = own ? 0 : shown?.guest === this.map.people.client ? 1 : undefined
    return html`<div class="hud">
        ${this.leaveButton()}
        ${players.map(({ lives, score }, i) => html`<span class=${i ? 'valid' : 'warning'}><strong>${t('Player {number}', { number: i + 1 })}</strong> ${'♥'.repeat(lives)} ${score}</span>`)}
        ${when(shown, () => html`<span>${t('Enemies: {count}', { count: left })}</span>`)}
        ${mine === undefined ? when(shown, () => this.watching(shown!.guest === undefined)) : html`<span class="quiet">${t('You are player {number}.', { number: mine + 1 })}</span><span class="quiet keys-hint">${t('Arrows or WASD drive, and Space fires.')}</span>`}
        ${when(own && !result, () => button(own!.paused ? t('Go on') : t('Pause'), () => this.pause(), { icon: own!.paused ? Play : Pause, shortcut: 'P' }))}
      </div>
      <div class="arena">
        <canvas
          width=${SIDE * CELL * ZOOM}
          height=${SIDE * CELL * ZOOM}
          role="img"
          aria-label=${t('The battle')}
        ></canvas>
        ${when(
          title && this.summary,
          () =>
            html`<div class="overlay" role="status">
              <h2>${title}</h2>
              ${when(own ?? !shown, again)}
            </div>`,
        )}
      </div>
      ${when(mine !== undefined, () => this.touchPad(true))}`
  }

  protected override onControls(): void {
    const { people, view } = this.map
    this.tapped ||= this.held.includes(FIRE)
    if (!this.own) people.set({ play: view.playing === 'play' ? { input: this.input() } : undefined }, true)
  }

  private input(): Input {
    return { move: this.held.findLast((control) => control !== FIRE), fire: this.held.includes(FIRE) }
  }

  /** Of two who start at once, the earlier keeps the game. */
  private host(): Hosted | undefined {
    const hosts = this.map.people.others.flatMap(({ play }) => hostSchema.safeParse(play).data ?? [])
    return hosts.sort((a, b) => a.since - b.since)[0]
  }

  private restart(): void {
    if (!isValid(this.map.problems)) return this.leave()
    const game = newGame(rowsOf(this.map.level), Date.now() >>> 0)
    this.own = {
      since: this.own?.since ?? Date.now() + Math.random(),
      paused: false,
      guest: this.own?.guest,
      game,
    }
  }

  private pause(paused = !this.own?.paused): void {
    if (!this.own) return
    this.own.paused = paused
    this.map.people.set({ play: this.own }, true)
  }

  private run(own: Hosted, seconds: number): void {
    const { people } = this.map
    const guests = people.others.flatMap(({ client, play }) =>
      guestSchema.safeParse(play).success ? [{ client, ...guestSchema.parse(play) }] : [],
    )
    const guest = guests.find(({ client }) => client === own.guest) ?? guests[0]
    own.guest = guest?.client
    const before = own.game.tick
    for (this.owed = own.paused ? 0 : this.owed + seconds * TICKS_A_SECOND; this.owed >= 1; this.owed--) {
      // A tap that began and ended between two frames still fires.
      step(own.game, [{ ...this.input(), fire: this.tapped }, guest?.input])
      this.tapped = this.held.includes(FIRE)
    }
    if (own.game.tick >> 1 !== before >> 1) people.set({ play: own }, people.others.length > 0)
  }

  private frame(seconds: number): void {
    const { level, pictures } = this.map
    const other = this.host()
    if (this.own && other && other.since < this.own.since) {
      this.own = undefined
      this.onControls()
    }
    if (this.own) this.run(this.own, seconds)
    this.shown = this.own ?? other
    const { game, paused, guest } = this.shown ?? {}
    this.summary = JSON.stringify([game?.players, game?.left, game?.result, paused, guest, !this.own])
    const picture = level.tilesets[0]?.sheet?.picture
    if (game)
      drawGame(
        this.querySelector('canvas')!.getContext('2d')!,
        game,
        picture && pictures.art.image(picture),
        level.background ?? '#000000',
      )
  }
}
