import { unknownWord } from '../engine/errors.ts';
import { nodeHost, sceneDescriptions } from '../node/host.ts';

const USAGE = `cachewalk scenes                             every scene's description, as JSON
cachewalk run     SCENE|FILE [options]       the snapshot as JSON, at the end unless --at is given
cachewalk render  SCENE|FILE [options] -o F  .svg or .html; through Chromium, .png, .gif or .mp4
cachewalk profile SCENE|FILE [options]       a program's or a trace's misses by line and object
cachewalk compile FILE… [--set …] -o F.cwp   a program that opens with no compiler
cachewalk layouts FILE… [--json]             every type of binaries or headers, most to save first
cachewalk lessons [FILE…]                    the course's lessons as JSON; or checks your own
cachewalk worksheet TOPIC -o SHEET.html      practice questions to print, and their key
cachewalk serve   [--port N]                 the lab, on loopback
cachewalk copy    FOLDER [--compiler] [--force]  the static files, into a site; --compiler adds
                                             clang, and --force replaces any file
cachewalk version                            the package's version
cachewalk help    [SCENE]                    this, or a scene's params, ops and presets

FILE is a scenario, or a graph, C++ declarations, a binary, a trace, a recording or a compiled
program.
For profile and compile, a .c or .cpp FILE is a program, and its other files may follow it.

options  --set NAME=VALUE (repeatable)  --ops TEXT  --data FILE  --preset ID
         --cache SPEC  --seed N  --compare NAME=A,B  --at POSITION
         --data A --data B --compare "data=A|B" runs two files side by side
program  --data FILE (repeatable: the main file, then further ones)  -I FOLDER (repeatable)
struct   --data FILE|FOLDER (repeatable)  -I FOLDER (repeatable)  --set language=c
trace    --binary FILE (the executable that was traced, built with -g)
render   --panes LIST  --width N  --height N  --theme light|dark|auto  --scale N  --alt TEXT
         --from POSITION  --to POSITION  --speed N  --view "zoom=2 memory=bytes"
         --hide LIST (any of headings legend addresses counts readout ops)
         --sliders LIST (for .html)
compile  --compare defines=A,B (a build for each, in one file)
profile  --top N (rows in each table; 10 by default)
layouts  --top N  --refused (names every type that has no layout)  --set NAME=VALUE  -I FOLDER
worksheet  TOPIC is cache, hashing, colony or kahn.  --seed N  --count N  --key FILE
           --lesson ID|FILE prints that lesson's questions in place of a topic's

Your own C or C++: includes are followed from each file's folder and from -I, a .c file is C, and
@12:3 is the third run of line 12. A compile error exits with 2; a fault or a limit is a result.
  cachewalk run program --data main.cpp --data list.cpp -I include --set stdin="3 4" --at @12:3
  cachewalk profile main.cpp --cache l1 --compare defines=N=100,N=1000`;

export function usage(scene: string | undefined): string {
  if (scene === undefined) return `${USAGE}\n\nscenes   ${nodeHost.scenes.join(' ')}`;
  const found = sceneDescriptions().find(({ id }) => id === scene);
  if (!found) throw unknownWord('scene', scene, nodeHost.scenes);
  const section = (title: string, rows: string[][]): string =>
    `\n${title}\n${rows.map(([name = '', help]) => `  ${name.padEnd(28)} ${help}`).join('\n')}`;
  const params = found.params.map(({ name, default: usual, choices, min, max, help, live }) => {
    const range = choices?.join(' | ') ?? (min === undefined ? '' : `${min} to ${max}`);
    const remarks = [range, live ? 'the op set can change it' : ''].filter(Boolean).join('; ');
    return [`${name}=${usual}`, remarks ? `${help} (${remarks})` : help];
  });
  return [
    `${found.title}: ${found.lesson}`,
    ...(found.inputHelp ? [`\n--data: ${found.inputHelp}`] : []),
    section('params', params),
    section(
      'ops',
      found.ops.map((op) => [op.usage, op.help]),
    ),
    section(
      'presets',
      found.presets.map(({ id, title }) => [id, title]),
    ),
  ].join('\n');
}
