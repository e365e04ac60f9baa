/** Runs in the page before its own code, and notes all that the page takes from the browser and has not given back. */
export function trackResources() {
  const live = {
    timers: new Set(),
    frames: new Set(),
    sockets: new Set(),
    databases: new Set(),
    bitmaps: new Set(),
  }
  const wrap = (owner, name, around) => {
    const original = owner[name]
    owner[name] = function (...args) {
      return around((...given) => original.apply(this, given), args, this)
    }
  }
  for (const [start, stop, kept] of [
    ['setTimeout', 'clearTimeout', live.timers],
    ['setInterval', 'clearInterval', live.timers],
    ['requestAnimationFrame', 'cancelAnimationFrame', live.frames],
  ] as const) {
    wrap(window, start, (call, [work, ...rest]) => {
      const id = call((...given) => (start === 'setInterval' || kept.delete(id), work(...given)), ...rest)
      kept.add(id)
      return id
    })
    wrap(window, stop, (call, [id]) => (kept.delete(id), call(id)))
  }
  window.WebSocket = class extends WebSocket {
    constructor(...args: [string]) {
      super(...args)
      live.sockets.add(this)
      this.addEventListener('close', () => live.sockets.delete(this))
    }
  }
  wrap(IDBFactory.prototype, 'open', (call, args) => {
    const request = call(...args)
    request.addEventListener('success', () => live.databases.add(request.result))
    return request
  })
  wrap(window, 'createImageBitmap', async (call, args) => {
    const bitmap = await call(...args)
    live.bitmaps.add(bitmap)
    return bitmap
  })
  wrap(IDBDatabase.prototype, 'close', (call, _args, database) => (live.databases.delete(database), call()))
  wrap(ImageBitmap.prototype, 'close', (call, _args, bitmap) => (live.bitmaps.delete(bitmap), call()))
  Object.assign(window, { live, closedMaps: [] })
}

/**
 * Opens the map in the address bar, waits until it is on the screen, and paints so that timers are running when it
 * closes. Resolves with how many of those timers and frames outlived the closing.
 */
export const openEditAndClose = (one, times) =>
  one.page.locator('room-loader').evaluate(async (loader, count) => {
    const { live, closedMaps } = window as unknown as Record<string, never>
    let outlived = 0
    for (let i = 0; i < count; i++) {
      const opening = loader.open()
      // y-websocket follows every close with one short timer, which does nothing and cannot be cancelled.
      const earlier = new Set(live.timers)
      await opening
      const { map } = loader.querySelector('room-page')
      while (!map.camera.width || !map.pictures.version) await new Promise(requestAnimationFrame)
      map.document.paint(map.view.layer, [{ x: 0, y: 0, value: 1 + (i % 2) }])
      map.camera.pan(1, 1)
      const timers = [...live.timers].filter((id) => !earlier.has(id))
      loader.close()
      outlived += timers.filter((id) => live.timers.has(id)).length + live.frames.size
      closedMaps.push(new WeakRef(map), new WeakRef(map.connection.doc))
    }
    return outlived
  }, times)

/** What a page that runs `trackResources` holds, after collecting its garbage. Chromium counts listeners and nodes. */
export async function resourcesOf({ context, page }) {
  const devtools = await context.newCDPSession(page)
  await devtools.send('HeapProfiler.collectGarbage')
  const { jsEventListeners: listeners, nodes } = await devtools.send('Memory.getDOMCounters')
  await devtools.detach()
  const tracked = await page.evaluate(() => {
    const { live, closedMaps } = window as unknown as Record<string, never>
    const sizes = Object.entries(live).map(([kind, held]) => [kind, held.size])
    return { ...Object.fromEntries(sizes), closedMaps: closedMaps.filter((map) => map.deref()).length }
  })
  return { ...tracked, listeners, nodes }
}
