import type { Connection } from '../../shared/connection/connection.ts'
import { People } from './people.ts'
import { Pictures } from './pictures.ts'

/** What all the maps behind one link have in common. Whoever makes it disposes of it, after those maps. */
export class SharedState {
  readonly people: People
  readonly pictures: Pictures

  constructor(connection: Pick<Connection, 'address' | 'awareness' | 'request'>) {
    this.people = new People(connection.awareness)
    this.pictures = new Pictures(connection)
  }

  dispose(): void {
    this.people.dispose()
    this.pictures.dispose()
  }
}
