import type { Level } from './level.ts'

/** A level with the bytes of its pictures, by hash. */
export interface Bundle {
  level: Level
  pictures: Map<string, Uint8Array>
}

/** What a kit needs from Node or the browser. */
export interface StarterFiles {
  /** A file that ships in the `levels` folder, such as `tilesets/tank.png`. */
  starter(path: string): Promise<Uint8Array>
}
