type Stop = () => void

/** What one owner has subscribed to or opened. Disposing of it stops them all, the latest first. */
export class Disposables {
  private readonly stops: Stop[] = []
  private readonly controller = new AbortController()

  /** Aborts on disposal. */
  get signal(): AbortSignal {
    return this.controller.signal
  }

  /** What is added after disposal is stopped at once, so work that finishes late leaves nothing behind. */
  add(...stops: Stop[]): void {
    this.stops.push(...stops)
    if (this.signal.aborted) this.dispose()
  }

  own<Owned extends { dispose(): void }>(owned: Owned): Owned {
    this.add(() => owned.dispose())
    return owned
  }

  /** Listens on the window. */
  listen<Name extends keyof WindowEventMap>(
    name: Name,
    listener: (event: WindowEventMap[Name]) => void,
    capture = false,
  ): void {
    addEventListener(name, listener, capture)
    this.add(() => removeEventListener(name, listener, capture))
  }

  dispose(): void {
    this.controller.abort()
    for (const stop of this.stops.splice(0).reverse()) stop()
  }
}
