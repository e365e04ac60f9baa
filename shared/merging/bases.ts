import { safeName, stemOf } from '../formats/output.ts'
import type { Level } from '../level/level.ts'
import { UserError, type Message } from '../messages/message.ts'
import { mergeAgreed, mergeNothing, type Agreement } from './agreement.ts'
import { difference } from './difference.ts'
import type { MapFile } from './map-file.ts'
import { merge, type Fork } from './merge.ts'
import { refuse, say } from './messages.ts'
import { isAnotherMap, mayBeFrom } from './origin.ts'

/** With more than this, a file counts as having no base. Fewer than this many are never thinned out. */
export const MOST_POSSIBLE_BASES = 16
const MOST_SUGGESTED = 5

/** As a base: the map as it is now, so that the file replaces it. */
export const NOW = 'now'

/** A state of the room that is still stored. */
export interface PastState {
  id: string
  createdAt: number
  /** Whether some file has held it. If not, it is only a version in History. */
  wasFile: boolean
  level(): Level
}

/** What is known of where a file came from. */
export interface Provenance {
  /** The base that a person chose, or `NOW`. */
  chosen?: string
  /** What the file's place was last given or last sent. Null if that is no longer stored. */
  recorded?: PastState | null
  /** Whether that took the place of every earlier file, as a pull does and a download does not. */
  replaced: boolean
  /** Whether a fork changes cells that the room has painted and put back, which no stored state may show. */
  crossesLostStates?(fork: Fork): boolean
}

/** A base that a person can choose. */
export interface Suggestion {
  id: string
  createdAt: number
  /** How many cells and fields the file has otherwise. */
  differences: number
}

export interface Comparison {
  /** One for each base that the file may have come from. With no base, one from the map as it is now. */
  forks: Fork[]
  hasBase: boolean
  /** Why there may be doubts. */
  reason?: Message
  /** The most alike first. */
  suggestions: Suggestion[]
}

export const mergeCompared = (ours: Level, { forks, hasBase }: Comparison): Agreement =>
  hasBase ? mergeAgreed(ours, forks) : mergeNothing(ours, forks[0]!)

/** The base with the file's changes: the file as a room would hold it. */
export const fileAsLevel = (fork: Fork): Level => merge(fork.base, fork).level

function suggest(states: readonly PastState[], file: Level): Suggestion[] {
  const all = states.map((state) => {
    const { cells, fields } = difference(state.level(), file)
    return { id: state.id, createdAt: state.createdAt, differences: cells + fields }
  })
  return all.sort((a, b) => a.differences - b.differences).slice(0, MOST_SUGGESTED)
}

/** Decides which states of a room a file may have come from. It never takes one because it is the most alike. */
class Search {
  constructor(
    private readonly file: MapFile,
    private readonly room: Level,
    /** Newest first, each once. */
    private readonly states: readonly PastState[],
    private readonly provenance: Provenance,
  ) {}

  async compare(): Promise<Comparison> {
    const { chosen, recorded } = this.provenance
    if (chosen !== undefined) return this.withChosenBase(chosen)
    const presumed = recorded ? [recorded] : this.states.filter(({ wasFile }) => wasFile)
    const unknown = recorded === null || this.file.isLiveCopy || presumed.length > MOST_POSSIBLE_BASES
    if (unknown) return this.withNoBase('no-base')
    const forks = await this.forksFrom(presumed, presumed.length > 1)
    if (!forks[0] || this.mayBeUnkeptState(forks[0])) return this.withNoBase('no-base')
    if (forks.every((fork) => this.isAnotherMap(fork))) return this.withNoBase('other-map')
    const asLevel = fileAsLevel(forks[0])
    const rivals = this.rivalsOf(presumed, asLevel, forks[0].base)
    const possible = [...presumed, ...rivals]
    if (possible.length > MOST_POSSIBLE_BASES) return this.withNoBase('no-base')
    if (possible.length === 1) return { forks, hasBase: true, suggestions: [] }
    return {
      forks: [...forks, ...(await this.forksFrom(rivals, true))],
      hasBase: true,
      reason: say('several-bases', { count: possible.length }),
      suggestions: suggest(possible, asLevel),
    }
  }

  private async withChosenBase(id: string): Promise<Comparison> {
    const base = id === NOW ? this.room : this.states.find((state) => state.id === id)?.level()
    if (!base) throw refuse('unknown-base', { id })
    return { forks: [await this.file.forkFrom(base)], hasBase: true, suggestions: [] }
  }

  private async withNoBase(code: 'no-base' | 'other-map'): Promise<Comparison> {
    const fork = await this.file.forkFrom(this.room)
    const isOther = code === 'other-map' || this.isAnotherMap(fork)
    const suggestions = isOther ? [] : suggest(this.states, fileAsLevel(fork))
    return { forks: [fork], hasBase: false, reason: say(isOther ? 'other-map' : code), suggestions }
  }

  /** A state that cannot be written in the file's format, or that lacks what the file needs, is not its base. */
  private async forksFrom(states: readonly PastState[], amongOthers: boolean): Promise<Fork[]> {
    const forks: Fork[] = []
    for (const state of states) {
      try {
        forks.push(await this.file.forkFrom(state.level(), amongOthers ? this.room : undefined))
      } catch (error) {
        if (!(error instanceof UserError) || error.detail.ask || !amongOthers) throw error
      }
    }
    return forks
  }

  /** A file can be put in the place of the recorded one, and one that looks like a live copy can be any version. */
  private rivalsOf(presumed: readonly PastState[], asLevel: Level, base: Level): PastState[] {
    const { recorded, replaced } = this.provenance
    const isCandidate = ({ wasFile }: PastState) => (recorded ? wasFile : this.file.mayBeLiveCopy)
    return this.states
      .filter((state) => !presumed.includes(state) && isCandidate(state))
      .filter((state) => mayBeFrom(state.level(), asLevel, base, replaced || !recorded))
  }

  private mayBeUnkeptState(fork: Fork): boolean {
    return !this.provenance.recorded && this.file.mayBeLiveCopy && !!this.provenance.crossesLostStates?.(fork)
  }

  private isAnotherMap(fork: Fork): boolean {
    const hasMapsName = stemOf(this.file.read.path)
      .toLowerCase()
      .startsWith(safeName(this.room.name).toLowerCase())
    return this.file.hasForeignIds(fork.base) || isAnotherMap(fork, hasMapsName || !!this.provenance.recorded)
  }
}

export const compareWithRoom = (...args: ConstructorParameters<typeof Search>): Promise<Comparison> =>
  new Search(...args).compare()
