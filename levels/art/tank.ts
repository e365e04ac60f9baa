import { noise, Sheet, sprite, type Paint } from './pixels.ts'

const brick: Paint = (x, y) => {
  const along = (x + (y & 4)) % 8
  if (y % 4 === 3 || along === 7) return '#5a3214'
  return y % 4 === 0 ? '#d98a3d' : along === 6 || noise(x, y) < 0.12 ? '#9a5216' : '#b5651d'
}

const steel: Paint = (x, y) => {
  const [u, v] = [x % 8, y % 8]
  if (u === 7 || v === 7) return '#43474d'
  if (u === 0 || v === 0) return '#c9ced4'
  if (u < 2 || v < 2 || u > 5 || v > 5) return '#808080'
  return u === 5 || v === 5 ? '#676b70' : '#e4e8ec'
}

const grass: Paint = (x, y) => {
  const [u, v] = [(x + (y & 4) / 2) % 4, y % 4]
  if (u === 3 && v === 3) return noise(x, y) < 0.5 ? undefined : '#0e4a17'
  return u + v < 2 ? (noise(x >> 2, y >> 2) < 0.5 ? '#6fcf4f' : '#45b038') : u + v < 5 ? '#228b22' : '#166a1d'
}

const water: Paint = (x, y) => {
  const along = (x + (y & 4) + (y & 8) / 4) % 8
  if (y % 4 === (along === 1 || along === 2 ? 0 : 1) && along < 4) return '#a9c4ff'
  return y % 4 === 2 && along < 4 ? '#3557c4' : '#4169e1'
}

const ice: Paint = (x, y) => {
  if (x === 15 || y === 15) return '#a5d8e6'
  return [6, 8, 9, 21].includes(x + y) && x > 1 && y > 1 && x < 14
    ? '#ffffff'
    : (x + y) % 16 > 11
      ? '#cdf3f8'
      : '#e0ffff'
}

const base = sprite(
  { g: '#ffd700', l: '#fff3a6', d: '#b8860b', r: '#d9382c', s: '#8a8f98', k: '#50545c' },
  `................ .......ll....... .......lg....... ......llgg...... ......lggg...... .llllllggggggd..
   ..llgggrrgggd... ...lgggrrggd.... ....lggggggd.... ....lggddggd.... ...lggd..dggd... ...lgd....dgd...
   ...gd......dd... ..ssssssssssss.. .skkskkskkskkks. .kkkkkkkkkkkkkk.`,
)

/** A tile's number is its terrain code. */
export function tank() {
  const sheet = new Sheet(16, 16, 9, 1, 3)
  ;[brick, steel, grass, water, ice].forEach((paint, column) => sheet.put(column, 0, paint))
  sheet.put(8, 0, base)
  return sheet.canvas
}
