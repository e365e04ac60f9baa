import { cellAt, CellGrid, enforceRange } from '../../level/cells.ts'
import { enforce } from '../../level/limits.ts'

/** How many tiles lie on each cell, layer by layer. A tile may cover many cells, and all that are covered count. */
export class Stacks {
  private readonly depths = new CellGrid()
  private covered = 0

  /** Cells are `grid` pixels a side. */
  constructor(readonly grid: number) {}

  /** Lays a tile at a place in pixels, above every tile that it overlaps, and returns its depth from 1. */
  add(layer: string, [pixelX, pixelY]: readonly [number, number], size: number): number {
    const [left, top] = [Math.floor(pixelX / this.grid), Math.floor(pixelY / this.grid)]
    const [right, bottom] = [Math.ceil((pixelX + size) / this.grid), Math.ceil((pixelY + size) / this.grid)]
    enforceRange({ x: left, y: top, width: right - left, height: bottom - top })
    enforce('cells', (this.covered += (right - left) * (bottom - top)))
    const eachCell = (visit: (x: number, y: number) => unknown) => {
      for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) visit(x, y)
    }
    let below = 0
    eachCell((x, y) => (below = Math.max(below, cellAt(this.depths, layer, x, y))))
    eachCell((x, y) => this.depths.set(layer, x, y, below + 1))
    return below + 1
  }
}
