import type { Session } from '../engine/session.ts';
import type { Scenario } from '../engine/types.ts';
import { openAt } from '../export/request.ts';
import { nodeHost } from '../node/host.ts';
import { Options, SCENARIO_OPTIONS } from './options.ts';
import { requestOf } from './scenario.ts';
import { Terminal } from './terminal.ts';

/** Opens a scenario at its position, and passes on its warnings and notes. */
export async function openIn(terminal: Terminal, scenario: Scenario): Promise<Session> {
  const session = await terminal.watch((task) => openAt(nodeHost, scenario, task));
  terminal.warn(session.diagnostics);
  for (const note of session.notes) terminal.note(note);
  return session;
}

export async function run(args: string[]): Promise<void> {
  const request = await requestOf(new Options(args, SCENARIO_OPTIONS));
  const session = await openIn(new Terminal(request), request.scenario);
  console.log(JSON.stringify(session.snapshot(), null, process.stdout.isTTY ? 2 : 0));
}
