export interface Picked {
  /** With its folders, when it came in one. */
  path: string
  file: Blob
}

export function pickFiles({ accept = '', folder = false, multiple = true } = {}): Promise<Picked[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    accept,
    multiple,
    webkitdirectory: folder,
  })
  return new Promise((resolve) => {
    input.addEventListener('change', () =>
      resolve([...input.files!].map((file) => ({ path: file.webkitRelativePath || file.name, file }))),
    )
    input.addEventListener('cancel', () => resolve([]))
    input.click()
  })
}

async function filesUnder(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    )
    return [{ path: entry.fullPath.slice(1), file }]
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const found: Picked[] = []
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    )
    if (some.length === 0) return found
    for (const inner of some) if (!inner.name.startsWith('.')) found.push(...(await filesUnder(inner)))
  }
}

export async function droppedFiles({ items }: DataTransfer): Promise<Picked[]> {
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }))
  const lists = dropped.map(async ({ entry, file }) =>
    entry ? filesUnder(entry) : file ? [{ path: file.name, file }] : [],
  )
  return (await Promise.all(lists)).flat()
}

export function download(name: string, data: Blob | Uint8Array): void {
  const href = URL.createObjectURL(data instanceof Blob ? data : new Blob([data as Uint8Array<ArrayBuffer>]))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

/** `navigator.clipboard` does not exist on plain http. This works everywhere. */
export function copyText(text: string): void {
  const put = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', put, { once: true })
  document.execCommand('copy')
}
