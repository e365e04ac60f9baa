import type { PlayContext, PlayMode } from './play-mode.ts'

const walk = async () => (await import('./general/walk-game.ts')).WalkGame

/** By kit. Each loads only when it is played, and any other map is walked. */
const modes: Record<string, () => Promise<new () => PlayMode>> = {
  tank: async () => (await import('./tank/tank-game.ts')).TankGame,
  reversi: async () => (await import('./reversi/reversi-game.ts')).ReversiGame,
}

export async function playMode(map: PlayContext): Promise<PlayMode> {
  try {
    return Object.assign(new (await (modes[map.kit.id] ?? walk)())(), { map })
  } catch (error) {
    map.view.set({ playing: undefined })
    throw error
  }
}
