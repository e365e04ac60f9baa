import { showFailure } from './ui/toast.ts'
import { watchTyping } from './ui/typing.ts'

// Whatever a click or a key starts, and fails, ends here as a message.
addEventListener('unhandledrejection', (event) => showFailure(event.reason) && event.preventDefault())
addEventListener('error', (event) => showFailure(event.error) && event.preventDefault())
watchTyping()

if (location.pathname.startsWith('/r/'))
  void import('./pages/room-loader.ts').then(({ RoomLoader }) =>
    document.body.appendChild(new RoomLoader()).open(),
  )
else void import('./pages/home-page.ts').then(({ HomePage }) => document.body.append(new HomePage()))
