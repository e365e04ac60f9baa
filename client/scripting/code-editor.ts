import type * as Y from 'yjs'
import { javascript } from '@codemirror/lang-javascript'
import { EditorState, Prec } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { basicSetup } from 'codemirror'
import { yCollab, yUndoManagerKeymap } from 'y-codemirror.next'

/** Edits a shared text. It lives in a shadow root, where its styles need no inline `<style>`, which the page forbids. */
export function codeEditor(
  text: Y.Text,
  label: string,
  readOnly: boolean,
): { element: HTMLElement; close: () => void } {
  const element = Object.assign(document.createElement('div'), { className: 'code' })
  const root = element.attachShadow({ mode: 'open' })
  const view = new EditorView({
    doc: text.toJSON(),
    root,
    parent: root,
    extensions: [
      basicSetup,
      javascript(),
      yCollab(text, null),
      Prec.high(keymap.of(yUndoManagerKeymap)),
      EditorState.readOnly.of(readOnly),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.theme({
        '&': { height: '100%', background: '#ffffff', color: '#1d1f27' },
        '.cm-gutters': { color: '#55596a' },
      }),
    ],
  })
  return { element, close: () => view.destroy() }
}
