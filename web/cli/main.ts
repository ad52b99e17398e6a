#!/usr/bin/env node
// The cachewalk command. Bad input exits with 2 and one message on standard error.
import { createRequire } from 'node:module';
import { InputError, unknownWord } from '../engine/errors.ts';
import { nodeHost, sceneDescriptions } from '../node/host.ts';
import { Options } from './options.ts';
import { usage } from './usage.ts';

const COMMANDS: Record<string, (args: string[]) => Promise<void>> = {
  async scenes(args) {
    new Options(args, []).none();
    console.log(JSON.stringify(sceneDescriptions(), null, 2));
  },
  run: async (args) => (await import('./run.ts')).run(args),
  profile: async (args) => (await import('./profile.ts')).profile(args),
  compile: async (args) => (await import('./compile.ts')).compile(args),
  layouts: async (args) => (await import('./layouts.ts')).layouts(args),
  render: async (args) => (await import('./render.ts')).render(args),
  lessons: async (args) => (await import('./lessons.ts')).lessons(args),
  worksheet: async (args) => (await import('./lessons.ts')).worksheet(args),
  serve: async (args) => (await import('./site.ts')).serve(args),
  copy: async (args) => (await import('./site.ts')).copy(args),
  version: async () =>
    console.log(createRequire(import.meta.url)('cachewalk/package.json').version),
  help: async ([scene]) =>
    console.log(usage(Object.hasOwn(COMMANDS, scene ?? '') ? undefined : scene)),
};

// A reader such as `head` may stop before we have finished.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const words = process.argv.slice(2);
const wantsHelp = words.includes('--help') || words[0] === '-h';
const [name = 'help', ...args] = wantsHelp
  ? ['help', ...words.filter((word) => nodeHost.scenes.includes(word))]
  : words.map((word, index) => (index === 0 && word === '--version' ? 'version' : word));
try {
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw unknownWord('command', name, Object.keys(COMMANDS));
  await command(args);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(`cachewalk: ${error.message}`);
  process.exitCode = 2;
}
