import type { Context } from '../../../shared/drawing/art.ts'
import { CELL, PART, PARTS, type Game, type Tank } from '../../../shared/kits/tank/game.ts'
import { BLAST_TICKS } from '../../../shared/kits/tank/step.ts'
import { GRASS, SIDE } from '../../../shared/kits/tank/terrain.ts'

/** Screen pixels to a sixteenth of a cell. */
export const ZOOM = 3

const PAINT = {
  player: ['#ffe07a', '#f2b632', '#a8741a'],
  second: ['#a6f0a0', '#4fc45a', '#25803a'],
  basic: ['#e8ebf0', '#aab1bf', '#636b7d'],
  fast: ['#b8e4ff', '#58aef0', '#2a68a8'],
  heavy: ['#ffb0a0', '#e0604c', '#8f2f26'],
}

function drawTank(context: Context, tank: Tank, tick: number): void {
  const [light, body, dark] = PAINT[tank.seat ? 'second' : tank.kind] as [string, string, string]
  const block = (colour: string, x: number, y: number, width: number, height: number) => {
    context.fillStyle = colour
    context.fillRect(x, y, width, height)
  }
  context.save()
  context.translate(tank.x + PART, tank.y + PART)
  if (tank.arriving) {
    const reach = 3 + Math.abs((tank.arriving % 16) - 8) * 0.6
    block('#ffffff', -reach, -0.7, 2 * reach, 1.4)
    block('#ffffff', -0.7, -reach, 1.4, 2 * reach)
    block(light, -2, -2, 4, 4)
    return context.restore()
  }
  context.rotate((tank.facing * Math.PI) / 2)
  for (const x of [-7, 4]) {
    block(dark, x, -6, 3, 13)
    for (let y = -6 + (Math.floor(tank.x + tank.y) % 2); y < 7; y += 2) block(body, x, y, 3, 1)
  }
  block(dark, -4, -4, 8, 10)
  block(body, -4, -4, 7, 9)
  block(dark, -2, -1, 5, 5)
  block(light, -2.5, -2, 5, 5)
  block(light, -1, -8, 2, 7)
  for (let plate = 1; plate < tank.armour; plate++) block('#ffffff', plate * 3 - 5.5, 4, 2, 1)
  if (tank.shield) {
    Object.assign(context, { strokeStyle: tick % 8 < 4 ? '#ffffff' : '#7fd4ff', lineWidth: 0.7 })
    context.beginPath()
    context.arc(0, 0, 10, 0, 7)
    context.stroke()
  }
  context.restore()
}

function drawBlast(context: Context, { x, y, big, age, points }: Game['blasts'][number]): void {
  const done = Math.min(1, (age / BLAST_TICKS) * (big ? 1 : 3))
  context.globalAlpha = 1 - done * done
  ;['#e2452f', '#ff9f33', '#fff3b8'].forEach((colour, ring) => {
    const reach = (big ? 13 : 5) * Math.sqrt(done) * (1 - ring * 0.28)
    context.fillStyle = colour
    context.beginPath()
    for (let spike = 0; spike < 16; spike++) {
      const [far, angle] = [reach * (spike % 2 ? 0.62 : 1), (spike * Math.PI) / 8 + ring]
      context.lineTo(x + far * Math.cos(angle), y + far * Math.sin(angle))
    }
    context.fill()
  })
  context.globalAlpha = 1
  Object.assign(context, { fillStyle: '#ffffff', font: 'bold 6px system-ui', textAlign: 'center' })
  if (points) context.fillText(String(points), x, y - done * 8)
}

/** `sheet` has the terrain tiles in order of their codes. Grass goes over the tanks. */
export function drawGame(
  context: Context,
  game: Game,
  sheet: CanvasImageSource | undefined,
  background: string,
): void {
  const terrain = (grass: boolean) =>
    game.parts.forEach((code, i) => {
      if (!sheet || !code || (code === GRASS) !== grass) return
      const [x, y, size] = [i % PARTS, Math.floor(i / PARTS), PART * ZOOM]
      context.drawImage(
        sheet,
        ((code - 1) * 2 + (x % 2)) * size,
        (y % 2) * size,
        size,
        size,
        x * PART,
        y * PART,
        PART,
        PART,
      )
    })
  context.setTransform(ZOOM, 0, 0, ZOOM, 0, 0)
  context.imageSmoothingEnabled = false
  context.fillStyle = background
  context.fillRect(0, 0, SIDE * CELL, SIDE * CELL)
  terrain(false)
  for (const tank of game.tanks) drawTank(context, tank, game.tick)
  for (const { x, y, seat } of game.shots) {
    context.fillStyle = seat === undefined ? '#ff8a70' : '#ffe07a'
    context.fillRect(x - 1.5, y - 1.5, 3, 3)
  }
  terrain(true)
  for (const blast of game.blasts) drawBlast(context, blast)
}
