// What runs here and what cannot, and the screen's keys.
import { Dialog } from '../dialog.ts';
import { type Entry, section, WORDS } from '../dialogs/help.ts';

const MACHINE: Entry[] = [
  [
    'wasm32, libc++',
    'Clang compiles your program in this browser, for wasm32 with libc++. A pointer and a long take 4 bytes, so nodes are smaller than on a 64-bit machine.',
  ],
  [
    'the cache',
    'The heap, globals and local arrays go through the simulated cache. The rest of the stack stands in for registers, and bypasses it.',
  ],
  [
    'what cannot run',
    'Threads, catching an exception, files and x86 intrinsics. A throw ends the program at its line.',
  ],
];

const KEYS: Entry[] = [
  ['Ctrl Enter', 'Compile and run. On a Mac, ⌘ Enter'],
  ['Escape', 'Leave the editor, so that the keys below work'],
  ['← →', 'One line, into calls'],
  ['Shift ← →', 'One line, over calls'],
  ['Shift ↑ ↓', 'Out of this call, backwards or forwards'],
  ['Space', 'Play or pause'],
  ['Home, End', 'The start, the end'],
  ['a line’s number', 'Go to its next run; with Shift, the one before. In the editor, Alt Enter'],
  ['click', 'Pin a variable or a byte, and choose Last write to go to the line that wrote it'],
];

export function aboutDialog(): void {
  new Dialog('About Your code').show(() => [
    section('What runs here', MACHINE),
    section('Keys', KEYS),
    section('Words', WORDS),
  ]);
}
