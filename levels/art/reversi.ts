import { createCanvas } from '@napi-rs/canvas'

const SIDE = 96

export function reversi() {
  const canvas = createCanvas(3 * SIDE, SIDE)
  const context = canvas.getContext('2d')
  const discs = [
    ['#7b828c', '#23262b', '#07080a'],
    ['#ffffff', '#e9ebee', '#a4abb5'],
  ]
  discs.forEach((shades, column) => {
    const x = (column + 0.5) * SIDE
    context.fillStyle = '#00000048'
    context.beginPath()
    context.arc(x + 2, SIDE / 2 + 4, 39, 0, 2 * Math.PI)
    context.fill()
    const light = context.createRadialGradient(x - 13, 33, 2, x - 4, 43, 46)
    shades.forEach((shade, stop) => light.addColorStop(stop / 2, shade))
    context.fillStyle = light
    context.beginPath()
    context.arc(x, SIDE / 2, 39, 0, 2 * Math.PI)
    context.fill()
  })
  context.fillStyle = '#3d2b1f'
  context.fillRect(2 * SIDE, 0, SIDE, SIDE)
  context.fillStyle = '#6b4a32'
  for (let plank = 0; plank < 4; plank++) context.fillRect(2 * SIDE + 5, 5 + plank * 22, SIDE - 10, 20)
  return canvas
}
