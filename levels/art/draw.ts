import { writeFileSync } from 'node:fs'
import { hex } from './hex.ts'
import { isometric } from './isometric.ts'
import { reversi } from './reversi.ts'
import { tank } from './tank.ts'
import { topdown } from './topdown.ts'

// `npm run art` draws the starter tilesets again.
for (const [name, draw] of Object.entries({ tank, reversi, topdown, isometric, hex })) {
  writeFileSync(new URL(`../tilesets/${name}.png`, import.meta.url), draw().toBuffer('image/png'))
}
