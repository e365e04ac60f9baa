export const EMPTY = 0
export const BLACK = 1
export const WHITE = 2
export const BLOCKED = 3

export type Side = typeof BLACK | typeof WHITE

export interface Position {
  width: number
  /** Row by row. */
  squares: readonly number[]
  /** Undefined once neither side can move. */
  turn: Side | undefined
  /** The other side had no move, so this one goes again. */
  passed: boolean
}

const DIRECTIONS = [-1, 0, 1]
  .flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy] as const))
  .filter(([x, y]) => x || y)

const opponent = (side: Side): Side => (side === BLACK ? WHITE : BLACK)

type Board = Pick<Position, 'width' | 'squares'>

/** The discs that a move would turn. A move that turns none is illegal. */
function flips({ width, squares }: Board, side: Side, square: number): number[] {
  const turned: number[] = []
  if (squares[square] !== EMPTY) return turned
  for (const [dx, dy] of DIRECTIONS) {
    const step = dy * width + dx
    let [at, x] = [square + step, (square % width) + dx]
    while (x >= 0 && x < width && squares[at] === opponent(side)) {
      at += step
      x += dx
    }
    if (x < 0 || x >= width || squares[at] !== side) continue
    for (let disc = square + step; disc !== at; disc += step) turned.push(disc)
  }
  return turned
}

export const legalMoves = (board: Board, side: Side): number[] =>
  [...board.squares.keys()].filter((square) => flips(board, side, square).length > 0)

function withTurn(board: Board, next: Side): Position {
  const canMove = (side: Side) => board.squares.some((_, square) => flips(board, side, square).length > 0)
  const turn = [next, opponent(next)].find(canMove)
  return { width: board.width, squares: board.squares, turn, passed: turn === opponent(next) }
}

export const start = (rows: number[][]): Position =>
  withTurn({ width: rows[0]?.length ?? 0, squares: rows.flat() }, BLACK)

/** Undefined for an illegal move. */
export function move(position: Position, square: number): Position | undefined {
  const { turn, width } = position
  const turned = turn ? flips(position, turn, square) : []
  if (!turn || turned.length === 0) return undefined
  const squares = position.squares.slice()
  for (const disc of [square, ...turned]) squares[disc] = turn
  return withTurn({ width, squares }, opponent(turn))
}

/** Once the game is over, empty squares count for the winner, and a draw shares them. */
export function score({ squares, turn }: Position): { black: number; white: number } {
  const count = (code: number) => squares.filter((square) => square === code).length
  const [black, white, empty] = [count(BLACK), count(WHITE), turn ? 0 : count(EMPTY)]
  const share = (Math.sign(black - white) + 1) / 2
  return { black: black + Math.floor(empty * share), white: white + Math.floor(empty * (1 - share)) }
}

export interface Move {
  /** How many moves its sender had seen. */
  after: number
  square: number
}

/** Of moves sent at once, the first in the list counts. Everyone with the same list sees the same game. */
export function replay(
  rows: number[][],
  moves: readonly Move[],
): { positions: Position[]; played: number[] } {
  const positions = [start(rows)]
  const played: number[] = []
  for (const { after, square } of moves) {
    const next = after === played.length && move(positions.at(-1)!, square)
    if (!next) continue
    positions.push(next)
    played.push(square)
  }
  return { positions, played }
}
