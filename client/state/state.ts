import { Signal } from '../../shared/signal.ts'

/** Fields that are read directly, and changed through `set` so that whatever shows them hears of it. */
export class State<Fields> {
  readonly changed = new Signal()

  set(fields: Partial<Fields>): void {
    Object.assign(this, fields)
    this.changed.emit()
  }
}
