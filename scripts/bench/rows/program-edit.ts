import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Session } from '../../../web/engine/session.ts';
import { nodeHost } from '../../../web/node/host.ts';
import { need } from '../../shell.ts';
import { type Contender, race } from '../race.ts';
import type { Row } from '../row.ts';

/** Each edit gives a text that has not been compiled before. */
const programAfter = (edits: number): string => `#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

struct Enemy {
  std::string name;
  int health;
};

int main() {
  std::vector<Enemy> enemies;
  std::unordered_map<std::string, int> damage;
  std::map<int, int> by_health;
  for (int i = 0; i < 40; ++i) {
    enemies.push_back({"orc " + std::to_string(i % 7), (i * 37 + ${edits}) % 100});
  }
  std::sort(enemies.begin(), enemies.end(),
            [](const Enemy& a, const Enemy& b) { return a.health < b.health; });
  for (const Enemy& enemy : enemies) {
    damage[enemy.name] += 100 - enemy.health;
    ++by_health[enemy.health / 10];
  }
  for (const auto& [tens, count] : by_health) {
    std::cout << tens << ": " << count << '\\n';
  }
  std::cout << damage["orc 3"] << '\\n';
}
`;

/** The work is done in another thread or process, so only the wall clock can time it. */
function editor(build: (source: string) => unknown, result: () => unknown): Contender {
  let edits = 0;
  const time = async (): Promise<number> => {
    const start = performance.now();
    await build(programAfter(++edits));
    return performance.now() - start;
  };
  return { time, result };
}

function ours(): Contender {
  let session: Session | undefined;
  const show = async (data: string): Promise<void> => {
    session = await Session.open(nodeHost, { scene: 'program', data });
    session.engine.draw('structure', { width: 960, height: 600 });
  };
  return editor(show, () => session?.snapshot().state.output);
}

function host(): Contender {
  const clang = need('clang++', 'The row program-edit races it.');
  const folder = mkdtempSync(join(tmpdir(), 'cachewalk-'));
  const [source, program] = [join(folder, 'main.cpp'), join(folder, 'main')];
  const build = (text: string): void => {
    writeFileSync(source, text);
    execFileSync(clang, ['-std=c++20', '-g', source, '-o', program]);
  };
  return {
    ...editor(build, () => execFileSync(program, { encoding: 'utf8' })),
    close: () => rmSync(folder, { recursive: true }),
  };
}

export default {
  about: 'from an edit of a 30-line program to its new picture / the host’s clang++ -g building it',
  target: { atMost: 2 },
  builds: ['program', 'debug-info'],
  packages: ['clang'],
  async run() {
    // A page's compiler starts in V8's baseline code, so this one does too.
    setFlagsFromString('--liftoff');
    try {
      const times = await race({ ours: ours(), clang: host() });
      return { ratio: times.ours / times.clang, details: times };
    } finally {
      setFlagsFromString('--no-liftoff');
    }
  },
} satisfies Row;
