import { PassThrough } from 'node:stream'
import { expect, test } from 'vitest'
import { Transfers } from '../../server/http/transfers.ts'
import { receive, send } from '../../server/jobs/channel.ts'
import { Turns, type Turn } from '../../server/jobs/turns.ts'

function startAll(turns: Turns<Turn>): string[] {
  const started: string[] = []
  for (let job; (job = turns.next()); started.push(job.owner)) turns.start(job)
  return started
}

test('one owner never gets the last place, and long jobs take no short place', () => {
  const turns = new Turns()
  for (const long of [true, false]) for (let i = 0; i < 10; i++) turns.add({ owner: 'greedy', long })
  expect(startAll(turns)).toEqual(['greedy', 'greedy', 'greedy'])
  for (const long of [true, false]) turns.add({ owner: 'other', long })
  expect(startAll(turns)).toEqual(['other', 'other'])
})

function orderOf(owners: string): string {
  const turns = new Turns()
  for (const owner of owners.split('')) turns.add({ owner, long: false })
  const order = startAll(turns)
  while (turns.running.size) {
    turns.remove([...turns.running][0]!)
    order.push(...startAll(turns))
  }
  return order.join('')
}

test('owners take turns, however many jobs each has waiting', () => {
  expect(orderOf('aaaabbbc')).toBe('acbababa')
})

test('neither the first nor the last to come waits for a whole crowd', () => {
  expect(orderOf('abcdefgh')).toBe('ahbgcfde')
})

test('when memory runs out, closed connections go first, then the largest transfer of the largest client', () => {
  const transfers = new Transfers(100)
  const dropped: string[] = []
  const add = (name, bytes, over = false) =>
    transfers.add({ client: name[0], isOver: () => over, drop: () => dropped.push(name) }, bytes)
  add('gone', 25, true)
  add('a1', 20)
  add('a2', 25)
  add('b1', 30)
  add('c1', 20)
  expect(dropped).toEqual([])
  add('d1', 20)
  expect(dropped).toEqual(['a2'])
  expect(() => add('e1', 90)).toThrow('uploads and downloads at once')
  expect(dropped).toEqual(['a2'])
})

test('messages cross the channel in any pieces, and one that is cut short is not delivered', async () => {
  const bytes = Uint8Array.of(1, 2, 3, 4)
  const messages = [
    { twice: [bytes, bytes], part: bytes.subarray(1, 3) },
    new Map([['empty', new Uint8Array()]]),
  ]
  const [sent, arriving] = [new PassThrough(), new PassThrough({ objectMode: true })]
  for (const message of [...messages, bytes]) send(sent, message)
  for (const byte of sent.read().subarray(0, -1)) arriving.write(Buffer.of(byte))
  const received: unknown[] = []
  for await (const message of receive(arriving.end())) received.push(message)
  expect(received).toEqual(messages)
})
