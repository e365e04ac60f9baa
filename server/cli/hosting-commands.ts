import { Option } from 'commander'
import { parseProxies } from '../http/client-address.ts'
import { command, lazy, parsed, positive } from './program.ts'

/** Each of the server's options is also read from `TILEROOM_<NAME>`. */
function setting(flags: string, about: string, fallback?: string | number): Option {
  const option = new Option(flags, about).default(fallback)
  return option.env(`TILEROOM_${option.name().toUpperCase().replaceAll('-', '_')}`)
}

const port = parsed(
  'a port from 0 to 65535',
  (text) => /^\d+$/.test(text) && Number(text) < 65_536 && Number(text),
)
const origin = parsed(
  'an address such as https://maps.example.com',
  (text) => /^https?:/.test(text) && URL.canParse(text) && new URL(text).origin,
)

const data = () => setting('--data <folder>', 'where the store is', '.tileroom')
const database = () => setting('--database <url>', 'keep the store in PostgreSQL: postgres://…')
const publicUrl = () =>
  setting('--public-url <url>', 'the address that people use, behind a proxy').argParser(origin)
const portOption = () => setting('--port <number>', 'the port', 3000).argParser(port)

const hosting = () => import('./hosting.ts')

export function addHostingCommands(): void {
  command('serve', 'run the editor, its API and its sockets', 'serve --host 0.0.0.0 --levels game/levels')
    .addOption(portOption())
    .addOption(setting('--host <address>', 'where to listen; 0.0.0.0 lets other machines in', '127.0.0.1'))
    .addOption(data())
    .addOption(setting('--levels <folder>', 'where level files are written', 'levels/custom'))
    .addOption(database())
    .addOption(publicUrl())
    .addOption(
      setting(
        '--trust-proxy <addresses>',
        "the proxies that are believed about a client's address",
      ).argParser(parsed('addresses or ranges, such as 127.0.0.1,10.0.0.0/8', parseProxies)),
    )
    .addOption(setting('--create-token <token>', 'require this for creating rooms'))
    .addOption(
      setting('--log-level <level>', 'how much to log', 'info').choices([
        'silent',
        'error',
        'warn',
        'info',
        'debug',
      ]),
    )
    .addOption(
      setting('--idle-seconds <seconds>', 'how long an empty room stays in memory', 30).argParser(positive),
    )
    .action(lazy(hosting, 'serve'))

  command('host-link', 'print the link that lists every room', 'host-link --data /srv/tileroom')
    .addOption(data())
    .addOption(database())
    .addOption(portOption())
    .addOption(publicUrl())
    .action(lazy(hosting, 'hostLink'))

  command(
    'replace-key <room>',
    "replace a room's key, and print the new link",
    'replace-key http://localhost:3000/r/8mr3q19cebnf',
  )
    .addOption(new Option('--role <role>', 'which key').choices(['owner', 'edit', 'view']).default('owner'))
    .addOption(data())
    .addOption(database())
    .addOption(portOption())
    .addOption(publicUrl())
    .action(lazy(hosting, 'replaceKey'))

  command('backup <folder>', 'copy the store, in use or not, into a new data folder', 'backup backups/monday')
    .addOption(data())
    .addOption(database().hideHelp())
    .action(lazy(hosting, 'backup'))

  command(
    'copy-store <url>',
    'copy the SQLite store into an empty PostgreSQL database',
    'copy-store postgres://tileroom@db/tileroom',
  )
    .addOption(data())
    .action(lazy(hosting, 'copyToPostgres'))
}
