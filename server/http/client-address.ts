import type { IncomingMessage } from 'node:http'
import { BlockList, isIP, isIPv6 } from 'node:net'

const familyOf = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4')

/** Addresses and ranges, such as `127.0.0.1,10.0.0.0/8`. False if one is neither. */
export function parseProxies(text: string): BlockList | false {
  const proxies = new BlockList()
  for (const entry of text.split(',')) {
    const [, address = '', bits] = /^([^/]*)(?:\/(\d+))?$/.exec(entry.trim()) ?? []
    const allBits = isIPv6(address) ? 128 : 32
    if (!isIP(address) || Number(bits) > allBits) return false
    proxies.addSubnet(address, Number(bits ?? allBits), familyOf(address))
  }
  return proxies
}

/** Whoever has one IPv6 address has the 2⁶⁴ that start like it. */
function networkOf(address: string): string {
  const plain = address.replace(/^::ffff:(?=\d+\.)|%.*/gi, '')
  if (!isIPv6(plain)) return plain
  const groupsOf = (part: string) => part.split(':').filter(Boolean)
  const [before = [], after = []] = new URL(`http://[${plain}]`).hostname
    .slice(1, -1)
    .split('::')
    .map(groupsOf)
  const zeros = Array<string>(8 - before.length - after.length).fill('0')
  return `${[...before, ...zeros, ...after].slice(0, 4).join(':')}::/64`
}

/**
 * Who a request counts against. Only a proxy that the host named is believed, and only in the last entry of
 * `X-Forwarded-For`, which it added itself: the client may have written the others.
 */
export function clientAddress({ socket, headers }: IncomingMessage, proxies: BlockList | undefined): string {
  const peer = socket.remoteAddress ?? ''
  const forwarded = String(headers['x-forwarded-for']).split(',').at(-1)!.trim()
  return networkOf(isIP(forwarded) && proxies?.check(peer, familyOf(peer)) ? forwarded : peer)
}
